//! The methods of the JDK, of `CLMath` and of Kotlin's runtime that a lambda may call.
//!
//! Few are written in C. The rest of the JDK's arithmetic, such as `Math.floorMod` or
//! `Long.reverse`, is translated from the running JDK's own class files, like the user's code.

use super::builder::Builder;
use super::display_name;
use super::equality::DISTINCT;
use super::numbers::unboxed;
use crate::classfile::{Descriptor, Dispatch, Member, Scalar, Signature};
use crate::ir::{Builtin, Expression, Operation, Type, builtins};
use crate::refusal::{Refusal, Result};

const MATH: &str = "java/lang/Math";
const STRICT_MATH: &str = "java/lang/StrictMath";

pub fn is_jdk(class: &str) -> bool {
    ["java/", "javax/", "jdk/", "sun/"].iter().any(|package| class.starts_with(package))
}

/// Refuses a method of the JDK that isn't arithmetic.
pub fn require_translatable(method: &Member) -> Result<()> {
    let class = method.class.as_str();
    let is_arithmetic = matches!(class, MATH | STRICT_MATH) || Scalar::boxed_by(class).is_some();
    match !is_jdk(class) || is_arithmetic || (class, &*method.name) == ("java/util/Arrays", "fill")
    {
        true => Ok(()),
        false => Err(unavailable(method)),
    }
}

/// Returns what to tell the user when the JDK's code for `method` was refused.
pub fn explain(method: &Member, refusal: Refusal) -> Refusal {
    if refusal.problem == Refusal::lacks_doubles().problem { refusal } else { unavailable(method) }
}

pub fn unavailable(method: &Member) -> Refusal {
    let name = display_name(method);
    let advice = match (method.class.as_str(), method.name.as_str()) {
        (MATH | STRICT_MATH, "random") => "zip the stream with CLStream.uniform",
        (STRICT_MATH, _) => "use Math's, whose last bits may differ",
        ("java/lang/System", "arraycopy") | ("java/util/Arrays", _) => "use a loop",
        _ if method.descriptor.contains("java/lang/String") => {
            "work with numbers, and make the text on the host"
        }
        _ => "of the JDK, a device has the arithmetic of Math and of the boxes, such as Integer",
    };
    Refusal::new(format!("{name} can't run on a device"), advice)
}

impl Builder<'_, '_> {
    /// Builds a call that needs no class file, if this is one.
    pub fn call_intrinsic(
        &mut self,
        dispatch: Dispatch,
        method: &Member,
        signature: &Signature,
        arguments: &[Expression],
    ) -> Result<Option<Expression>> {
        let Some(first) = arguments.first().cloned() else { return Ok(None) };
        let (class, name) = (method.class.as_str(), method.name.as_str());
        let result = match signature.result {
            Some(Descriptor::Scalar(scalar)) => Some(scalar),
            _ => None,
        };
        let boxes = Scalar::boxed_by(class);
        Ok(Some(match (dispatch, first.ty, name) {
            (Dispatch::Static, Type::Scalar(_), "valueOf") => match boxes {
                Some(scalar) => self.boxed(first, scalar)?,
                None => return Ok(None),
            },
            (Dispatch::Virtual, Type::Boxed(own), _) if name.ends_with("Value") => match result {
                Some(to) if to != own => self.convert(unboxed(first), to)?,
                _ => unboxed(first),
            },
            (Dispatch::Virtual, Type::Boxed(own), "compareTo") if arguments.len() == 2 => {
                self.require_type(&arguments[1], first.ty)?;
                self.call_box(own, "compare", arguments.iter().cloned().map(unboxed).collect())?
            }
            (Dispatch::Virtual, Type::Array(_) | Type::View(_), "clone") => {
                self.clone_array(first)?
            }
            (Dispatch::Static, _, "digest") if class == DISTINCT => self.digest(first)?,
            // Nothing on a device is null.
            (Dispatch::Static, _, "requireNonNull") if class == "java/util/Objects" => first,
            (Dispatch::Static, ..)
                if class == "kotlin/jvm/internal/Intrinsics"
                    && name.starts_with("checkNotNull") =>
            {
                Expression::zero(Type::Void)
            }
            (Dispatch::Static, Type::Scalar(operand), _) => {
                let (Some(builtin), Some(result)) = (Self::builtin(class, name, operand), result)
                else {
                    return Ok(None);
                };
                let ty = Type::Scalar(result.widened());
                self.evaluate(Expression::new(Operation::Builtin(builtin), arguments, ty))
            }
            _ => return Ok(None),
        }))
    }

    fn builtin(class: &str, name: &str, operand: Scalar) -> Option<&'static Builtin> {
        let is_math = matches!(class, MATH | "dev/clu/stream/CLMath");
        let tables = [
            (builtins::SPECIFIED, operand.is_floating() && (is_math || class == STRICT_MATH)),
            (builtins::APPROXIMATE, operand.is_floating() && is_math),
            (builtins::BITWISE, class == MATH || Scalar::boxed_by(class).is_some()),
        ];
        let mut entries = tables.into_iter().filter(|(_, applies)| *applies).flat_map(|it| it.0);
        entries.find(|(java, _)| *java == name).map(|(_, builtin)| builtin)
    }

    /// Calls a box's static method that takes its primitive and returns an `int`.
    pub fn call_box(
        &mut self,
        scalar: Scalar,
        name: &str,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let descriptor = format!("({})I", scalar.letter().to_string().repeat(arguments.len()));
        let method = Member { class: scalar.box_class().into(), name: name.into(), descriptor };
        self.invoke(Dispatch::Static, &method, arguments)
    }
}
