//! Turns each of `noak`'s raw instructions into an [`Instruction`].

use noak::reader::attributes::{ArrayType, RawInstruction as Raw};
use noak::reader::cpool::{self, Index, Item, MethodKind};

use super::Instruction::{self, *};
use super::{Arithmetic as Operator, Constant, Descriptor, Dispatch, Parsed, Relation};
use super::{Scalar, Signature, pool};
use crate::refusal::{Refusal, Result};
use crate::request::Lambda;

/// Decodes the instruction at byte `offset`. Its jumps' targets are byte offsets too.
pub fn instruction<'a>(parsed: &Parsed<'a>, offset: usize, raw: Raw<'a>) -> Result<Instruction> {
    let simple = constant(&raw).or_else(|| variable(&raw)).or_else(|| operator(&raw));
    match simple.or_else(|| stack_or_array(&raw)).or_else(|| unsupported(&raw)) {
        Some(instruction) => Ok(instruction),
        None => jump(offset, &raw)?.map_or_else(|| from_pool(parsed, raw), Ok),
    }
}

pub fn stray_jump() -> Refusal {
    Refusal::damaged("a jump leads to no instruction")
}

fn constant(raw: &Raw) -> Option<Instruction> {
    Some(Push(match *raw {
        Raw::IConstM1 => Constant::Int(-1),
        Raw::IConst0 => Constant::Int(0),
        Raw::IConst1 => Constant::Int(1),
        Raw::IConst2 => Constant::Int(2),
        Raw::IConst3 => Constant::Int(3),
        Raw::IConst4 => Constant::Int(4),
        Raw::IConst5 => Constant::Int(5),
        Raw::BIPush { value } => Constant::Int(value.into()),
        Raw::SIPush { value } => Constant::Int(value.into()),
        Raw::LConst0 => Constant::Long(0),
        Raw::LConst1 => Constant::Long(1),
        Raw::FConst0 => Constant::Float(0.0),
        Raw::FConst1 => Constant::Float(1.0),
        Raw::FConst2 => Constant::Float(2.0),
        Raw::DConst0 => Constant::Double(0.0),
        Raw::DConst1 => Constant::Double(1.0),
        _ => return None,
    }))
}

#[rustfmt::skip]
fn variable(raw: &Raw) -> Option<Instruction> {
    use Raw::*;
    Some(match *raw {
        ILoad0 | LLoad0 | FLoad0 | DLoad0 | ALoad0 => Load(0),
        ILoad1 | LLoad1 | FLoad1 | DLoad1 | ALoad1 => Load(1),
        ILoad2 | LLoad2 | FLoad2 | DLoad2 | ALoad2 => Load(2),
        ILoad3 | LLoad3 | FLoad3 | DLoad3 | ALoad3 => Load(3),
        ILoad { index } | LLoad { index } | FLoad { index } | DLoad { index }
        | ALoad { index } => Load(index.into()),
        ILoadW { index } | LLoadW { index } | FLoadW { index } | DLoadW { index }
        | ALoadW { index } => Load(index.into()),
        IStore0 | LStore0 | FStore0 | DStore0 | AStore0 => Store(0),
        IStore1 | LStore1 | FStore1 | DStore1 | AStore1 => Store(1),
        IStore2 | LStore2 | FStore2 | DStore2 | AStore2 => Store(2),
        IStore3 | LStore3 | FStore3 | DStore3 | AStore3 => Store(3),
        IStore { index } | LStore { index } | FStore { index } | DStore { index }
        | AStore { index } => Store(index.into()),
        IStoreW { index } | LStoreW { index } | FStoreW { index } | DStoreW { index }
        | AStoreW { index } => Store(index.into()),
        IInc { index, value } => Increment(index.into(), value.into()),
        IIncW { index, value } => Increment(index.into(), value.into()),
        _ => return None,
    })
}

fn operator(raw: &Raw) -> Option<Instruction> {
    use Raw::*;
    Some(match raw {
        IAdd | LAdd | FAdd | DAdd => Arithmetic(Operator::Add),
        ISub | LSub | FSub | DSub => Arithmetic(Operator::Subtract),
        IMul | LMul | FMul | DMul => Arithmetic(Operator::Multiply),
        IDiv | LDiv | FDiv | DDiv => Arithmetic(Operator::Divide),
        IRem | LRem | FRem | DRem => Arithmetic(Operator::Remainder),
        IShL | LShL => Arithmetic(Operator::ShiftLeft),
        IShR | LShR => Arithmetic(Operator::ShiftRight),
        IUShR | LUShR => Arithmetic(Operator::ShiftRightUnsigned),
        IAnd | LAnd => Arithmetic(Operator::And),
        IOr | LOr => Arithmetic(Operator::Or),
        IXor | LXor => Arithmetic(Operator::Xor),
        INeg | LNeg | FNeg | DNeg => Negate,
        I2B => Convert(Scalar::Byte),
        I2C => Convert(Scalar::Char),
        I2S => Convert(Scalar::Short),
        L2I | F2I | D2I => Convert(Scalar::Int),
        I2L | F2L | D2L => Convert(Scalar::Long),
        I2F | L2F | D2F => Convert(Scalar::Float),
        I2D | L2D | F2D => Convert(Scalar::Double),
        LCmp | FCmpL | DCmpL => Compare(-1),
        FCmpG | DCmpG => Compare(1),
        _ => return None,
    })
}

fn stack_or_array(raw: &Raw) -> Option<Instruction> {
    use Raw::*;
    Some(match raw {
        Nop => Nothing,
        Raw::Pop => Instruction::Pop(1),
        Pop2 => Instruction::Pop(2),
        Dup => Duplicate { words: 1, under: 0 },
        DupX1 => Duplicate { words: 1, under: 1 },
        DupX2 => Duplicate { words: 1, under: 2 },
        Dup2 => Duplicate { words: 2, under: 0 },
        Dup2X1 => Duplicate { words: 2, under: 1 },
        Dup2X2 => Duplicate { words: 2, under: 2 },
        Raw::Swap => Instruction::Swap,
        Raw::Return => Instruction::Return { has_value: false },
        IReturn | LReturn | FReturn | DReturn | AReturn => Instruction::Return { has_value: true },
        Raw::ArrayLength => Instruction::ArrayLength,
        BALoad | CALoad | SALoad | IALoad | LALoad | FALoad | DALoad | AALoad => LoadElement,
        BAStore | CAStore | SAStore | IAStore | LAStore | FAStore | DAStore | AAStore => {
            StoreElement
        }
        Raw::NewArray { atype } => Instruction::NewArray(Descriptor::Scalar(match atype {
            ArrayType::Boolean => Scalar::Boolean,
            ArrayType::Byte => Scalar::Byte,
            ArrayType::Char => Scalar::Char,
            ArrayType::Short => Scalar::Short,
            ArrayType::Int => Scalar::Int,
            ArrayType::Long => Scalar::Long,
            ArrayType::Float => Scalar::Float,
            ArrayType::Double => Scalar::Double,
        })),
        _ => return None,
    })
}

fn unsupported(raw: &Raw) -> Option<Instruction> {
    let (problem, advice) = match raw {
        Raw::AConstNull => ("null has no form on a device", "use a value that means 'none'"),
        Raw::AThrow => ("'throw' can't run on a device", "return a value that marks the failure"),
        Raw::IfACmpEq { .. } | Raw::IfACmpNe { .. } => (
            "== and != compare these objects by identity, which they don't have on a device",
            "call equals, or unbox them first",
        ),
        Raw::MonitorEnter | Raw::MonitorExit => {
            ("'synchronized' can't run on a device", "combine the elements with a reduction")
        }
        Raw::MultiANewArray { .. } => {
            ("an array of arrays has no form on a device", "use one array, and compute the index")
        }
        Raw::JSr { .. } | Raw::JSrW { .. } | Raw::Ret { .. } | Raw::RetW { .. } => {
            ("the class was compiled for Java 6 or earlier", "compile it again")
        }
        _ => return None,
    };
    Some(Unsupported { problem, advice })
}

fn jump(from: usize, raw: &Raw) -> Result<Option<Instruction>> {
    use Relation::*;
    let far = |offset: i32| from.checked_add_signed(offset as isize).ok_or_else(stray_jump);
    let near = |offset: &i16| far((*offset).into());
    Ok(Some(match raw {
        Raw::Goto { offset } => Jump(near(offset)?),
        Raw::GotoW { offset } => Jump(far(*offset)?),
        Raw::IfEq { offset } => JumpIfZero(Equal, near(offset)?),
        Raw::IfNe { offset } => JumpIfZero(NotEqual, near(offset)?),
        Raw::IfLt { offset } => JumpIfZero(Less, near(offset)?),
        Raw::IfLe { offset } => JumpIfZero(LessOrEqual, near(offset)?),
        Raw::IfGt { offset } => JumpIfZero(Greater, near(offset)?),
        Raw::IfGe { offset } => JumpIfZero(GreaterOrEqual, near(offset)?),
        Raw::IfICmpEq { offset } => JumpIf(Equal, near(offset)?),
        Raw::IfICmpNe { offset } => JumpIf(NotEqual, near(offset)?),
        Raw::IfICmpLt { offset } => JumpIf(Less, near(offset)?),
        Raw::IfICmpLe { offset } => JumpIf(LessOrEqual, near(offset)?),
        Raw::IfICmpGt { offset } => JumpIf(Greater, near(offset)?),
        Raw::IfICmpGe { offset } => JumpIf(GreaterOrEqual, near(offset)?),
        Raw::IfNull { offset } => JumpIfNull(Equal, near(offset)?),
        Raw::IfNonNull { offset } => JumpIfNull(NotEqual, near(offset)?),
        Raw::LookupSwitch(switch) => {
            let cases = switch.pairs().map(|pair| Ok((pair.key(), far(pair.offset())?)));
            let cases: Vec<_> = cases.collect::<Result<_>>()?;
            if !cases.is_sorted_by(|a, b| a.0 < b.0) {
                return Err(Refusal::damaged("the cases of a switch are out of order"));
            }
            Switch { cases, default: far(switch.default_offset())? }
        }
        Raw::TableSwitch(switch) => {
            let default = far(switch.default_offset())?;
            // The range of keys ends the iteration, because `noak` can't count past the largest int.
            let cases = (switch.low()..=switch.high()).zip(switch.pairs());
            let cases = cases.map(|(key, pair)| Ok((key, far(pair.offset())?)));
            Switch { cases: cases.collect::<Result<_>>()?, default }
        }
        _ => return Ok(None),
    }))
}

/// Decodes an instruction whose operand is in the constant pool.
fn from_pool<'a>(parsed: &Parsed<'a>, raw: Raw<'a>) -> Result<Instruction> {
    let pool = parsed.class.pool();
    let field = |index: Index<cpool::FieldRef<'a>>| {
        let field = pool.get(index)?;
        pool::member_of(pool, field.class, field.name_and_type)
    };
    Ok(match raw {
        Raw::LdC { index } | Raw::LdCW { index } | Raw::LdC2W { index } => match pool.get(index)? {
            Item::String(it) => PushString(pool::name_at(pool, it.string).unwrap_or_default()),
            item => pool::constant(item).map(Push).unwrap_or(Unsupported {
                problem: "a class has no form on a device",
                advice: "work with it before the stream, and capture the numbers that you need",
            }),
        },
        Raw::GetField { index } => GetField(field(index)?),
        Raw::PutField { index } => PutField(field(index)?),
        Raw::GetStatic { index } => GetStatic(field(index)?),
        Raw::PutStatic { index } => PutStatic(field(index)?),
        Raw::New { index } => New(pool::class_name(pool, index)?),
        Raw::InstanceOf { index } => InstanceOf(pool::class_name(pool, index)?),
        Raw::CheckCast { index } => CheckCast(pool::class_name(pool, index)?),
        Raw::ANewArray { index } => NewArray(match pool::class_name(pool, index)? {
            array if array.starts_with('[') => Descriptor::parse(&array)?,
            class => Descriptor::Object(class),
        }),
        Raw::InvokeStatic { index } => {
            Invoke(Dispatch::Static, pool::member(pool, pool.get(index)?)?)
        }
        Raw::InvokeSpecial { index } => {
            Invoke(Dispatch::Special, pool::member(pool, pool.get(index)?)?)
        }
        Raw::InvokeVirtual { index } => {
            let method = pool.get(index)?;
            Invoke(Dispatch::Virtual, pool::member_of(pool, method.class, method.name_and_type)?)
        }
        Raw::InvokeInterface { index, .. } => {
            let method = pool.get(index)?;
            Invoke(Dispatch::Virtual, pool::member_of(pool, method.class, method.name_and_type)?)
        }
        Raw::InvokeDynamic { index } => call_site(parsed, pool.get(index)?)?,
        _ => return Err(Refusal::damaged("an instruction is unknown")),
    })
}

/// Decodes an `invokedynamic`, by the bootstrap method that would link it.
fn call_site<'a>(parsed: &Parsed<'a>, site: &cpool::InvokeDynamic<'a>) -> Result<Instruction> {
    let pool = parsed.class.pool();
    let malformed = || Refusal::damaged("a lambda is malformed");
    let bootstrap = parsed.bootstrap_methods.get(usize::from(site.bootstrap_method_attr));
    let bootstrap = bootstrap.ok_or_else(malformed)?;
    let linker = pool::member(pool, &pool.retrieve(bootstrap.method_ref())?.reference)?;
    let site = pool.retrieve(site.name_and_type)?;
    let name = pool::name(site.name)?;
    Ok(match (linker.class.as_str(), name.as_str()) {
        ("java/lang/invoke/LambdaMetafactory", _) => {
            let signature = Signature::parse(&pool::name(site.descriptor)?)?;
            let target = bootstrap.arguments().into_iter().nth(1).ok_or_else(malformed)??;
            let (Some(Descriptor::Object(interface)), Item::MethodHandle(target)) =
                (signature.result, pool.get(target)?)
            else {
                return Err(malformed());
            };
            let method = pool::member(pool, pool.get(target.reference)?)?;
            let lambda = Lambda {
                interface,
                interface_method: name,
                reference_kind: reference_kind(target.kind).ok_or_else(malformed)?,
                class: method.class,
                method: method.name,
                descriptor: method.descriptor,
            };
            NewLambda(Box::new(lambda), signature.parameters.len())
        }
        ("java/lang/runtime/ObjectMethods", "equals" | "hashCode") => RecordMethod(name),
        ("java/lang/runtime/ObjectMethods" | "java/lang/invoke/StringConcatFactory", _) => {
            Unsupported {
                problem: "a string has no form on a device",
                advice: "return numbers or a record, and make the text on the host",
            }
        }
        _ => Unsupported {
            problem: "a switch on patterns, or another dynamic call, can't run on a device",
            advice: "switch on a number",
        },
    })
}

/// Returns the number that the class file format gives a method handle's kind.
fn reference_kind(kind: MethodKind) -> Option<u8> {
    match kind {
        MethodKind::InvokeVirtual => Some(5),
        MethodKind::InvokeStatic => Some(6),
        MethodKind::InvokeSpecial => Some(7),
        MethodKind::NewInvokeSpecial => Some(8),
        MethodKind::InvokeInterface => Some(9),
        _ => None,
    }
}
