//! Writes expressions, so that C computes what Java would.

use super::function::FunctionWriter;
use super::job::braces;
use crate::classfile::{Arithmetic, Constant, Relation, Scalar};
use crate::ir::{Builtin, Expression, Operation, Type, builtins};

/// How loosely an expression binds. Shifts and bitwise operators count as looser than they are, so
/// that they get the parentheses that a reader expects.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Postfix,
    Prefix,
    Product,
    Sum,
    Comparison,
    And,
    Or,
    Loosest,
}

struct Text(String, Binding);

impl Text {
    /// Returns it as an operand that may bind as loosely as `loosest`.
    fn within(self, loosest: Binding) -> String {
        if self.1 <= loosest { self.0 } else { format!("({})", self.0) }
    }
}

fn postfix(text: String) -> Text {
    Text(text, Binding::Postfix)
}

fn prefix(operator: &str, operand: Text) -> Text {
    // Two minus signs in a row would be a decrement.
    let loosest = if operator == "-" { Binding::Postfix } else { Binding::Prefix };
    Text(format!("{operator}{}", operand.within(loosest)), Binding::Prefix)
}

fn infix(a: Text, operator: &str, b: Text) -> Text {
    use Binding::*;
    let (own, left, right) = match operator {
        "*" | "/" | "%" => (Product, Product, Prefix),
        "+" | "-" => (Sum, Sum, Product),
        "<<" | ">>" | "&" | "|" | "^" => (Loosest, Prefix, Prefix),
        "&&" => (And, And, And),
        "||" => (Or, Or, Or),
        _ => (Comparison, Sum, Sum),
    };
    Text(format!("{} {operator} {}", a.within(left), b.within(right)), own)
}

impl FunctionWriter<'_, '_> {
    pub fn expression(&mut self, value: &Expression) -> String {
        self.text(value).0
    }

    /// Returns the element of an array or a list, which can be assigned to.
    pub fn element(&mut self, array: &Expression, index: &Expression) -> String {
        let member = if matches!(array.ty, Type::Array(_)) { "->" } else { "." };
        let array = self.text(array).within(Binding::Postfix);
        format!("{array}{member}at[{}]", self.expression(index))
    }

    fn text(&mut self, value: &Expression) -> Text {
        let operands = value.operands.as_slice();
        match value.operation {
            Operation::Constant(constant) => self.constant(constant),
            Operation::Variable(variable) => postfix(self.variable_name(variable)),
            Operation::Argument(index) => postfix(format!("job->argument_{index}")),
            Operation::Arithmetic(operator) => self.arithmetic(operator, value),
            Operation::Negate if value.is_floating() => prefix("-", self.text(&operands[0])),
            Operation::Negate => self.wrapped(value),
            Operation::Convert(to) => self.convert(to, value),
            Operation::Compare(1) => self.builtin(&builtins::COMPARE_NAN_GREATER, value),
            Operation::Compare(_) => self.builtin(&builtins::COMPARE_NAN_LESS, value),
            Operation::Builtin(builtin) => self.builtin(builtin, value),
            Operation::Relation(relation) => self.binary(relation_symbol(relation), operands),
            Operation::Not => prefix("!", self.text(&operands[0])),
            Operation::And => self.binary("&&", operands),
            Operation::Or => self.binary("||", operands),
            Operation::Select => {
                let [a, b, c] = [0, 1, 2].map(|it| self.text(&operands[it]).within(Binding::Or));
                Text(format!("{a} ? {b} : {c}"), Binding::Loosest)
            }
            Operation::Zero if matches!(value.ty, Type::Array(_)) => postfix("0".into()),
            Operation::Zero | Operation::Construct => {
                let ty = self.declarations.type_name(value.ty);
                Text(format!("({ty}){}", braces(self.list(operands))), Binding::Prefix)
            }
            Operation::Field(index) => {
                let Type::Struct(id) = operands[0].ty else { unreachable!("a struct has fields") };
                let object = self.text(&operands[0]).within(Binding::Postfix);
                postfix(format!("{object}.{}", self.declarations.field_name(id, index)))
            }
            Operation::Element => postfix(self.element(&operands[0], &operands[1])),
            Operation::Length => {
                postfix(self.text(&operands[0]).within(Binding::Postfix) + ".length")
            }
            Operation::Contents => prefix("*", self.text(&operands[0])),
            Operation::Repack => {
                let name = self.declarations.repacker(operands[0].ty, value.ty);
                postfix(format!("{name}({})", self.expression(&operands[0])))
            }
            Operation::Call(id) => {
                let job = self.functions[id.0].takes_job().then(|| "job".to_owned());
                let arguments: Vec<_> = job.into_iter().chain(self.list(operands)).collect();
                postfix(format!("{}({})", self.function_names[id.0], arguments.join(", ")))
            }
        }
    }

    /// Writes those of the values that exist in C.
    fn list(&mut self, values: &[Expression]) -> Vec<String> {
        values.iter().filter(|it| !it.ty.is_erased()).map(|it| self.expression(it)).collect()
    }

    fn binary(&mut self, operator: &str, operands: &[Expression]) -> Text {
        infix(self.text(&operands[0]), operator, self.text(&operands[1]))
    }

    fn builtin(&mut self, builtin: &Builtin, value: &Expression) -> Text {
        let types: Vec<_> = value.operands.iter().map(|operand| operand.ty).collect();
        let name = self.declarations.builtin(builtin, &types, value.ty);
        postfix(format!("{name}({})", self.list(&value.operands).join(", ")))
    }

    fn convert(&mut self, to: Scalar, value: &Expression) -> Text {
        let from = &value.operands[0];
        match to {
            Scalar::Int if from.is_floating() => self.builtin(&builtins::TO_INT, value),
            Scalar::Long if from.is_floating() => self.builtin(&builtins::TO_LONG, value),
            _ => prefix(&format!("({})", self.declarations.scalar_name(to)), self.text(from)),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, value: &Expression) -> Text {
        use Arithmetic::*;
        let (symbol, operands) = (arithmetic_symbol(operator), &value.operands);
        let is_safe_divisor = operands[1].as_integer().is_some_and(|it| it != 0 && it != -1);
        match operator {
            Remainder if value.is_floating() => self.builtin(&builtins::FLOATING_REMAINDER, value),
            _ if value.is_floating() => self.binary(symbol, operands),
            Add | Subtract | Multiply | ShiftLeft | ShiftRightUnsigned => self.wrapped(value),
            Divide if !is_safe_divisor => self.builtin(&builtins::DIVIDE, value),
            Remainder if !is_safe_divisor => self.builtin(&builtins::REMAINDER, value),
            ShiftRight => infix(self.text(&operands[0]), symbol, self.distance(value)),
            _ => self.binary(symbol, operands),
        }
    }

    /// Computes with unsigned integers, because in C only those wrap.
    fn wrapped(&mut self, value: &Expression) -> Text {
        let ty = self.declarations.type_name(value.ty);
        postfix(format!("as_{ty}({})", self.unsigned(value).0))
    }

    fn unsigned(&mut self, value: &Expression) -> Text {
        use Arithmetic::*;
        let operands = &value.operands;
        match value.operation {
            Operation::Negate => prefix("-", self.unsigned(&operands[0])),
            Operation::Arithmetic(it @ (Add | Subtract | Multiply | And | Or | Xor)) => infix(
                self.unsigned(&operands[0]),
                arithmetic_symbol(it),
                self.unsigned(&operands[1]),
            ),
            Operation::Arithmetic(it @ (ShiftLeft | ShiftRightUnsigned)) => {
                infix(self.unsigned(&operands[0]), arithmetic_symbol(it), self.distance(value))
            }
            Operation::Constant(Constant::Int(it @ 0..)) => postfix(format!("{it}u")),
            Operation::Constant(Constant::Long(it @ 0..)) => postfix(format!("{it}uL")),
            _ => prefix(&format!("(u{})", self.declarations.type_name(value.ty)), self.text(value)),
        }
    }

    /// Returns a shift's distance, of which Java uses only the low bits.
    fn distance(&mut self, shift: &Expression) -> Text {
        let mask = if shift.ty.number() == Some(Scalar::Long) { 63 } else { 31 };
        match shift.operands[1].as_integer() {
            Some(distance) => postfix((distance & mask).to_string()),
            None => infix(self.text(&shift.operands[1]), "&", postfix(mask.to_string())),
        }
    }

    fn constant(&mut self, constant: Constant) -> Text {
        let (ty, bits) = (self.declarations.scalar_name(constant.scalar()), constant.to_bits());
        let text = match constant {
            Constant::Int(value) => int_literal(value),
            Constant::Long(i64::MIN) => "LONG_MIN".into(),
            Constant::Long(value) => format!("{value}L"),
            Constant::Float(value) if value.is_finite() => format!("{value:?}f"),
            Constant::Double(value) if value.is_finite() => format!("{value:?}"),
            Constant::Float(_) => format!("as_{ty}({bits:#x}u)"),
            Constant::Double(_) => format!("as_{ty}({bits:#x}uL)"),
        };
        let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Postfix };
        Text(text, binding)
    }
}

/// C has no negative literals, so the digits of the least `int` would make a `long`.
pub fn int_literal(value: i32) -> String {
    if value == i32::MIN { "INT_MIN".into() } else { value.to_string() }
}

fn arithmetic_symbol(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::Divide => "/",
        Arithmetic::Remainder => "%",
        Arithmetic::ShiftLeft => "<<",
        Arithmetic::ShiftRight | Arithmetic::ShiftRightUnsigned => ">>",
        Arithmetic::And => "&",
        Arithmetic::Or => "|",
        Arithmetic::Xor => "^",
    }
}

fn relation_symbol(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "==",
        Relation::NotEqual => "!=",
        Relation::Less => "<",
        Relation::LessOrEqual => "<=",
        Relation::Greater => ">",
        Relation::GreaterOrEqual => ">=",
    }
}
