//! The limits past which code is refused. They bound the translator's time and memory, and keep
//! what it writes within what drivers can compile.

/// The bytes in one class file.
pub const CLASS_BYTES: usize = 4 << 20;

/// The bytes in a name or a descriptor.
pub const NAME_BYTES: usize = 4096;

/// The classes that one request may read.
pub const CLASSES: usize = 256;

/// How deep calls, records within records, and lambdas within lambdas may nest.
pub const DEPTH: usize = 32;

/// The bytecode instructions of a request, counting a method once for each call of it, because
/// drivers inline every call.
pub const INSTRUCTIONS: usize = 50_000;

/// The slots for one method's local variables, and the values on its operand stack. A `long` or a
/// `double` takes two slots.
pub const SLOTS: usize = 512;

/// The bytes in one record or local array.
pub const VALUE_BYTES: usize = 4096;

/// The bytes in all local arrays along one chain of calls. Some drivers crash on much more.
pub const PRIVATE_BYTES: usize = 32 << 10;

/// The kernel parameters that captured values may take. OpenCL promises 1024 bytes for all.
pub const PARAMETERS: usize = 112;
