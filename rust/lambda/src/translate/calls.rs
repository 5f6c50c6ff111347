//! Builds calls: finds the method that each one runs, and carries its effects to the caller.

use super::aliases::UseKind;
use super::builder::Builder;
use super::{display_name, library, require_shallow, unusual};
use crate::classfile::{Descriptor, Dispatch, Instruction, Member, Signature};
use crate::ir::{Action, Expression, Operation, StructId, Type};
use crate::refusal::{Refusal, Result, refuse};
use crate::request::Lambda;

/// The values of [`Lambda::reference_kind`] that don't dispatch on a receiver.
const INVOKE_STATIC: u8 = 6;
const INVOKE_SPECIAL: u8 = 7;
const NEW_INVOKE_SPECIAL: u8 = 8;

impl Builder<'_, '_> {
    /// Builds a call, and returns its value. A receiver is the first of the `arguments`.
    pub fn invoke(
        &mut self,
        dispatch: Dispatch,
        method: &Member,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let signature = Signature::parse(&method.descriptor)?;
        let receivers = usize::from(dispatch != Dispatch::Static);
        self.require_declared(&signature, arguments.get(receivers..))?;
        if let Some(value) = self.call_intrinsic(dispatch, method, &signature, &arguments)? {
            return Ok(value);
        }
        if dispatch != Dispatch::Virtual {
            library::require_translatable(method)?;
            let method = self.translator.resolve(&method.class, method)?;
            return self.call(&method, arguments);
        }
        let class = match arguments[0].ty {
            Type::Boxed(scalar) => scalar.box_class().to_owned(),
            Type::List(element) => return self.call_list(element, method, arguments),
            Type::Struct(id) => match self.types()[id].lambda.clone() {
                Some(lambda) if lambda.interface_method == method.name => {
                    return self.call_lambda(id, &lambda, &signature, arguments);
                }
                _ => self.types()[id].class.clone(),
            },
            Type::Foreign(index) => {
                let (name, foreign) = (display_name(method), self.types().foreign(index));
                let (receiver, advice) = (&foreign.description, &foreign.advice);
                refuse!("{name} is called on {receiver}, which has no form on a device", "{advice}")
            }
            _ => return Err(library::unavailable(method)),
        };
        let method = self.translator.resolve(&class, method)?;
        match self.accessed_field(&method)? {
            Some(field) => self.get_field(arguments[0].clone(), &field),
            None => self.call(&method, arguments),
        }
    }

    /// Builds `new` with the call of a record's constructor.
    pub fn construct(&mut self, method: &Member, arguments: Vec<Expression>) -> Result<Expression> {
        self.translator.record(&method.class)?;
        self.require_declared(&Signature::parse(&method.descriptor)?, Some(&arguments))?;
        self.call(method, arguments)
    }

    /// Refuses arguments that the JVM's verifier would have.
    fn require_declared(&self, signature: &Signature, given: Option<&[Expression]>) -> Result<()> {
        let given = given.filter(|given| given.len() == signature.parameters.len());
        let given = given.ok_or_else(|| Refusal::damaged("a call has the wrong arguments"))?;
        for (value, declared) in given.iter().zip(&signature.parameters) {
            match (declared, value.ty) {
                (Descriptor::Scalar(it), _) => {
                    self.require_type(value, Type::Scalar(it.widened()))?
                }
                (_, Type::Scalar(_) | Type::Unbuilt(_)) => {
                    return Err(self.types().misuse(value.ty, "an object"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the field that a method returns, if that is all that it does.
    fn accessed_field(&mut self, method: &Member) -> Result<Option<Member>> {
        use Instruction::{GetField, Load, Return};
        if !method.descriptor.starts_with("()") {
            return Ok(None);
        }
        let code = self.translator.class(&method.class)?.code(&method.name, &method.descriptor)?;
        Ok(match code.as_ref().map(|code| code.instructions.as_slice()) {
            Some([Load(0), GetField(field), Return { has_value: true }]) => Some(field.clone()),
            _ => None,
        })
    }

    /// Calls a lambda's implementation with what it captured, followed by the arguments.
    fn call_lambda(
        &mut self,
        id: StructId,
        lambda: &Lambda,
        called_as: &Signature,
        mut arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let method = Member {
            class: lambda.class.clone(),
            name: lambda.method.clone(),
            descriptor: lambda.descriptor.clone(),
        };
        let Signature { mut parameters, mut result } = Signature::parse(&method.descriptor)?;
        let own_class = Descriptor::Object(method.class.clone());
        match lambda.reference_kind {
            INVOKE_STATIC => {}
            NEW_INVOKE_SPECIAL => result = Some(own_class),
            _ => parameters.insert(0, own_class),
        }
        let (closure, captures) = (arguments.remove(0), self.types()[id].fields.len());
        if captures + arguments.len() != parameters.len() {
            return Err(unusual("a lambda's interface overloads its method"));
        }
        self.translator.count_instructions(parameters.len() + 1)?;
        let mut all = Vec::new();
        for (index, to) in parameters.iter().enumerate() {
            all.push(match index.checked_sub(captures) {
                Some(it) => self.adapt(arguments[it].clone(), &called_as.parameters[it], to)?,
                None => {
                    let captured = self.field(closure.clone(), id, index);
                    self.adapt(captured, to, to)?
                }
            });
        }
        let value = match lambda.reference_kind {
            INVOKE_STATIC => self.invoke(Dispatch::Static, &method, all)?,
            NEW_INVOKE_SPECIAL => self.construct(&method, all)?,
            // The body of a lambda that uses `this` is private, so no subclass overrides it.
            kind if kind == INVOKE_SPECIAL || method.name.starts_with("lambda$") => {
                self.invoke(Dispatch::Special, &method, all)?
            }
            _ => self.invoke(Dispatch::Virtual, &method, all)?,
        };
        match (result, &called_as.result) {
            (Some(from), Some(to)) => self.adapt(value, &from, to),
            _ => Ok(Expression::zero(Type::Void)),
        }
    }

    /// Calls the translation of a method that `method.class` itself declares.
    fn call(&mut self, method: &Member, arguments: Vec<Expression>) -> Result<Expression> {
        library::require_translatable(method)?;
        let is_jdk = library::is_jdk(&method.class);
        let types = arguments.iter().map(|argument| argument.ty).collect();
        let id = self.translator.function(method, types).map_err(|refusal| match is_jdk {
            true => library::explain(method, refusal),
            false => refusal,
        })?;
        let callee = &self.translator.module.functions[id.0];
        let (effects, result) = (callee.effects, callee.result);
        self.callee_bytes = self.callee_bytes.max(callee.private_bytes);
        self.callee_height = self.callee_height.max(callee.height);
        require_shallow(self.callee_height)?;
        self.effects.reads_job |= effects.reads_job;
        self.effects.can_fail |= effects.can_fail;
        self.effects.writes_lists |= effects.writes_lists;
        self.effects.has_loops |= effects.has_loops;
        for (happens, kind) in
            [(effects.writes_arguments, UseKind::Write), (effects.keeps_arguments, UseKind::Keep)]
        {
            arguments.iter().filter(|_| happens).for_each(|argument| self.note(kind, argument));
        }

        let call = Expression::new(Operation::Call(id), arguments, result);
        let value = if result == Type::Void {
            self.add(Action::Evaluate, [call]);
            Expression::zero(result)
        } else {
            self.evaluate(call)
        };
        if effects.can_fail {
            // A fault in the JDK's code is shown at the user's line that called it.
            let place = if is_jdk { self.place_number() } else { 0 };
            self.add(Action::Propagate { place }, []);
        }
        if !matches!(result, Type::Storage(_)) {
            return Ok(value);
        }
        let array = self.allocate(value);
        if effects.returns_shared {
            self.note(UseKind::Keep, &array);
        }
        Ok(array)
    }
}
