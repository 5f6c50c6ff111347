//! Gives types to the values that come from the host, and builds the request's entries.

use super::builder::Builder;
use super::numbers::unboxed;
use super::{Translator, require_shallow};
use crate::classfile::{Constant, Descriptor, Dispatch, Member};
use crate::ir::{Element, Expression, Function, Operation, Type};
use crate::refusal::{Place, Refusal, Result};
use crate::request::{Entry, Input, Shape, StaticField};

impl Translator<'_> {
    /// Translates every entry. Returns what each one gives, and where its lambda is.
    pub fn translate_entries(&mut self) -> Result<Vec<(Element, Option<Place>)>> {
        let request = self.request;
        for shape in &request.arguments {
            self.add_argument(shape)?;
        }
        let mut results: Vec<(Element, _)> = Vec::new();
        for entry in &request.entries {
            let inputs = entry.inputs.iter().map(|input| match input {
                Input::Value(descriptor) => self.element_named(descriptor),
                Input::ResultOf(index) => Ok(results[*index].0),
            });
            let inputs = inputs.collect::<Result<Vec<_>>>()?;
            let (function, place) = self.entry(entry, &inputs)?;
            let element = match function.result {
                Type::Void => Element::Scalar(crate::classfile::Scalar::Boolean),
                Type::Scalar(scalar) | Type::Boxed(scalar) => Element::Scalar(scalar),
                Type::Struct(id) if self.module.types[id].lambda.is_none() => Element::Record(id),
                ty => {
                    let name = self.module.types.describe(ty);
                    let refusal = Refusal::new(
                        format!("the lambda returns {name}, which can't be a stream's element"),
                        "return a number, or a record with @CLArray or @CLVector on its arrays",
                    );
                    return Err(refusal.at(place));
                }
            };
            self.module.functions.push(function);
            results.push((element, place));
        }
        Ok(results)
    }

    pub fn element_named(&mut self, descriptor: &str) -> Result<Element> {
        self.element(&Descriptor::parse(descriptor)?)
    }

    fn entry(&mut self, entry: &Entry, inputs: &[Element]) -> Result<(Function, Option<Place>)> {
        let callee = self.argument(entry.argument);
        let mut builder = Builder::new(self, 1);
        let mut arguments = vec![callee];
        for (input, name) in inputs.iter().zip('a'..) {
            let parameter = builder.declare(input.boxed(), None, Some(&name.to_string()));
            builder.parameters.push(parameter);
            arguments.push(builder.read(parameter));
        }
        let method = Member {
            class: "lambda".into(),
            name: entry.method.clone(),
            descriptor: entry.descriptor.clone(),
        };
        let value = builder.invoke(Dispatch::Virtual, &method, arguments)?;
        builder.return_value(value)?;
        let place = builder.first_callee_place();
        let webs: Vec<_> = (0..builder.variables.len()).collect();
        let function = builder.finish(entry.name.clone(), &webs);
        let function = function.map_err(|it| it.at(place.clone()))?;
        Ok((Function { is_entry: true, ..function }, place))
    }

    pub(super) fn static_field(&mut self, field: &Member) -> Result<Expression> {
        let key = (field.class.clone(), field.name.clone());
        if let Some(value) = self.statics.get(&key) {
            return Ok(value.clone());
        }
        let declared = Descriptor::parse(&field.descriptor)?;
        let value = match (self.environment.static_field(&field.class, &field.name)?, declared) {
            (StaticField::Constant(bits), Descriptor::Scalar(scalar)) => {
                Expression::constant(Constant::from_bits(scalar, bits))
            }
            (StaticField::Constant(_), _) => {
                return Err(Refusal::damaged("a field's type is wrong"));
            }
            (StaticField::Argument(shape), Descriptor::Scalar(_)) => {
                unboxed(self.add_argument(&shape)?)
            }
            (StaticField::Argument(shape), _) => self.add_argument(&shape)?,
        };
        self.statics.insert(key, value.clone());
        Ok(value)
    }

    fn add_argument(&mut self, shape: &Shape) -> Result<Expression> {
        let ty = self.type_of(shape, 0)?;
        self.module.arguments.push(ty);
        Ok(self.argument(self.module.arguments.len() - 1))
    }

    fn argument(&self, index: usize) -> Expression {
        match self.module.arguments[index] {
            ty if ty.is_erased() => Expression::zero(ty),
            ty => Expression::new(Operation::Argument(index), [], ty),
        }
    }

    fn type_of(&mut self, shape: &Shape, depth: usize) -> Result<Type> {
        require_shallow(depth)?;
        Ok(match shape {
            Shape::Value(descriptor) => self.element_named(descriptor)?.boxed(),
            Shape::Array(element) => {
                Type::View(self.array_element(&Descriptor::parse(element)?, 0)?)
            }
            Shape::List(element) => Type::List(self.element_named(element)?),
            Shape::Lambda(lambda, captures) => {
                let captures = captures.iter().map(|capture| self.type_of(capture, depth + 1));
                let captures = captures.collect::<Result<Vec<_>>>()?;
                self.lambda_type(lambda, captures.into_iter())?
            }
            Shape::Foreign { description, advice } => {
                self.module.types.add_foreign(description, advice)
            }
        })
    }
}

impl Builder<'_, '_> {
    /// Returns where the first function that it calls starts.
    fn first_callee_place(&self) -> Option<Place> {
        let operands = self.blocks[0].statements.iter().flat_map(|it| &it.operands);
        operands.into_iter().find_map(|operand| match operand.operation {
            Operation::Call(id) => self.translator.module.functions[id.0].place.clone(),
            _ => None,
        })
    }
}
