//! Takes names, members and constants out of a class's constant pool.

use noak::MStr;
use noak::reader::cpool::{self, ConstantPool, Index, Item};
use noak::reader::{Attribute, DecodeMany};

use super::{Constant, Member};
use crate::limits;
use crate::refusal::{Refusal, Result, refuse};

pub fn name(text: &MStr) -> Result<String> {
    if text.len() > limits::NAME_BYTES {
        let limit = limits::NAME_BYTES;
        refuse!("a name or a signature is longer than {limit} bytes", "shorten it");
    }
    Ok(text.chars_lossy().collect())
}

pub fn name_at<'a>(pool: &ConstantPool<'a>, index: Index<cpool::Utf8<'a>>) -> Result<String> {
    name(pool.retrieve(index)?)
}

pub fn class_name<'a>(pool: &ConstantPool<'a>, index: Index<cpool::Class<'a>>) -> Result<String> {
    name(pool.retrieve(index)?.name)
}

/// Returns the field or the method that `item` refers to.
pub fn member<'a>(pool: &ConstantPool<'a>, item: &Item<'a>) -> Result<Member> {
    match item {
        Item::FieldRef(it) => member_of(pool, it.class, it.name_and_type),
        Item::MethodRef(it) => member_of(pool, it.class, it.name_and_type),
        Item::InterfaceMethodRef(it) => member_of(pool, it.class, it.name_and_type),
        _ => Err(Refusal::damaged("a constant is not a field or a method")),
    }
}

pub fn member_of<'a>(
    pool: &ConstantPool<'a>,
    class: Index<cpool::Class<'a>>,
    name_and_type: Index<cpool::NameAndType<'a>>,
) -> Result<Member> {
    let found = pool.retrieve(name_and_type)?;
    Ok(Member {
        class: class_name(pool, class)?,
        name: name(found.name)?,
        descriptor: name(found.descriptor)?,
    })
}

/// Returns the number that `item` is, if it is one.
pub fn constant(item: &Item) -> Option<Constant> {
    match item {
        Item::Integer(it) => Some(Constant::Int(it.value)),
        Item::Long(it) => Some(Constant::Long(it.value)),
        Item::Float(it) => Some(Constant::Float(it.value)),
        Item::Double(it) => Some(Constant::Double(it.value)),
        _ => None,
    }
}

/// Returns the attributes of one name, undecoded.
pub fn attributes_named<'a>(
    pool: &ConstantPool<'a>,
    attributes: DecodeMany<'a, Attribute<'a>, u16>,
    name: &str,
) -> Result<Vec<Attribute<'a>>> {
    let mut found = Vec::new();
    for attribute in attributes {
        let attribute = attribute?;
        if pool.retrieve(attribute.name())?.as_bytes() == name.as_bytes() {
            found.push(attribute);
        }
    }
    Ok(found)
}
