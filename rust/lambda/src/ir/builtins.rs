//! The functions that are written in C, because OpenCL has them or Java's own are native.
//!
//! Some helpers only keep a special operand from the driver's function. PoCL's functions convert
//! their operand to an integer, which is undefined if its compiler knows the operand to be NaN or
//! huge. It then drops the code around the call, even the exit of a loop.

/// A function of numbers, for operands of any one type.
#[derive(Debug, PartialEq)]
pub struct Builtin {
    /// Its name in OpenCL C, or else the stem of its helper's name.
    pub name: &'static str,
    /// What its helper returns for operands `a` and `b`, if it needs one. `$T` is the type of `a`,
    /// and `$U` the unsigned twin of an integer type. For a floating type, `$BITS` gives a number's
    /// bits as a signed integer, and `$WHOLE` is the size from which it has no fraction.
    pub helper: Option<&'static str>,
    pub precision: Precision,
}

/// How the result for floats relates to the result for the same values as doubles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// They are equal.
    Exact,
    /// It is the double result, rounded to a float.
    Rounded,
    /// They may differ by more than that.
    Other,
}

const fn opencl(name: &'static str, precision: Precision) -> Builtin {
    Builtin { name, helper: None, precision }
}

const fn helper(name: &'static str, text: &'static str, precision: Precision) -> Builtin {
    Builtin { name, helper: Some(text), precision }
}

use Precision::{Exact, Other, Rounded};

// Unlike fmin and fmax, Java's give NaN if either operand is NaN, and order −0 before 0. They
// compare bits, because LLVM misfolds a choice between floats when one is a constant zero. Bits are
// in the order of their numbers, but reversed if both are negative.
const MIN: &str = "a != a || b != b ? NAN : as_$T(($BITS(a) & $BITS(b)) < 0 \
                   ? max($BITS(a), $BITS(b)) : min($BITS(a), $BITS(b)))";
const MAX: &str = "a != a || b != b ? NAN : as_$T(($BITS(a) & $BITS(b)) < 0 \
                   ? min($BITS(a), $BITS(b)) : max($BITS(a), $BITS(b)))";

/// The methods of `Math` on floating-point numbers whose results Java specifies exactly.
pub static SPECIFIED: &[(&str, Builtin)] = &[
    ("abs", opencl("fabs", Exact)),
    ("ceil", helper("ceil", "fabs(a) < $WHOLE ? ceil(a) : a", Exact)),
    ("floor", helper("floor", "fabs(a) < $WHOLE ? floor(a) : a", Exact)),
    ("rint", helper("rint", "fabs(a) < $WHOLE ? rint(a) : a", Exact)),
    ("copySign", opencl("copysign", Exact)),
    (
        "IEEEremainder",
        helper("remainder", "isfinite(a) && fabs(b) > 0 ? remainder(a, b) : NAN", Exact),
    ),
    ("sqrt", opencl("sqrt", Rounded)),
    ("fma", opencl("fma", Other)),
    ("min", helper("min", MIN, Exact)),
    ("max", helper("max", MAX, Exact)),
    ("scalb", helper("scalb", "ldexp(a, clamp(b, -4096, 4096))", Other)),
];

/// The methods of `Math` that Java lets differ a little from the true result, and OpenCL too.
pub static APPROXIMATE: &[(&str, Builtin)] = &[
    ("sin", opencl("sin", Other)),
    ("cos", opencl("cos", Other)),
    ("tan", opencl("tan", Other)),
    ("asin", opencl("asin", Other)),
    ("acos", opencl("acos", Other)),
    ("atan", opencl("atan", Other)),
    ("atan2", opencl("atan2", Other)),
    ("sinh", helper("sinh", "a != a ? a : sinh(a)", Other)),
    ("cosh", opencl("cosh", Other)),
    ("tanh", helper("tanh", "a != a ? a : tanh(a)", Other)),
    ("exp", helper("exp", "a != a ? a : exp(a)", Other)),
    ("expm1", helper("expm1", "a != a ? a : expm1(a)", Other)),
    ("log", opencl("log", Other)),
    ("log10", opencl("log10", Other)),
    ("log1p", opencl("log1p", Other)),
    ("cbrt", opencl("cbrt", Other)),
    ("hypot", opencl("hypot", Other)),
    // In C, 1 to any power is 1. In Java, 1 to the power of NaN or of infinity is NaN.
    ("pow", helper("pow", "fabs(a) == 1 && !isfinite(b) ? NAN : pow(a, b)", Other)),
];

/// The methods of `Math` and of the boxes that work on a number's bits.
pub static BITWISE: &[(&str, Builtin)] = &[
    ("bitCount", helper("bit_count", "popcount(a)", Other)),
    ("numberOfLeadingZeros", helper("leading_zeros", "clz(a)", Other)),
    ("numberOfTrailingZeros", helper("trailing_zeros", "popcount(~($U)a & (($U)a - 1))", Other)),
    ("multiplyHigh", helper("multiply_high", "mul_hi(a, b)", Other)),
    ("floatToRawIntBits", opencl("as_int", Other)),
    ("doubleToRawLongBits", opencl("as_long", Other)),
    ("intBitsToFloat", helper("from_bits", "as_float(a)", Other)),
    ("longBitsToDouble", opencl("as_double", Other)),
];

// The least integer over −1 overflows, which Java wraps and C leaves undefined.
pub static DIVIDE: Builtin = helper("divide", "b == -1 ? 0 - ($U)a : ($U)(a / b)", Other);
pub static REMAINDER: Builtin = helper("remainder", "b == -1 ? 0 : a % b", Other);

pub static FLOATING_REMAINDER: Builtin =
    helper("fmod", "isfinite(a) && fabs(b) > 0 ? fmod(a, b) : NAN", Exact);

pub static TO_INT: Builtin = helper(
    "to_int",
    "a != a ? 0 : a >= 0x1p31f ? INT_MAX : a <= -0x1p31f ? INT_MIN : (int)a",
    Other,
);
pub static TO_LONG: Builtin = helper(
    "to_long",
    "a != a ? 0 : a >= 0x1p63f ? LONG_MAX : a <= -0x1p63f ? LONG_MIN : (long)a",
    Other,
);

pub static COMPARE_NAN_LESS: Builtin = helper("compare_less", "a > b ? 1 : a == b ? 0 : -1", Other);
pub static COMPARE_NAN_GREATER: Builtin =
    helper("compare_greater", "a < b ? -1 : a == b ? 0 : 1", Other);

// These give their operand back, because a stream's launch has one dimension.
pub static HIDDEN_LONG: Builtin = helper("hidden", "a ^ (get_work_dim() - 1)", Other);
pub static HIDDEN_FLOAT: Builtin =
    helper("hidden", "as_float(as_uint(a) ^ (get_work_dim() - 1))", Other);
pub static HIDDEN_DOUBLE: Builtin =
    helper("hidden", "as_double(as_long(a) ^ (get_work_dim() - 1))", Other);

// These give its absolute value or negate it, for the same reason.
pub static HIDDEN_FLOAT_ABSOLUTE: Builtin =
    helper("absolute", "as_float(as_uint(a) & (0x7FFFFFFEu + get_work_dim()))", Other);
pub static HIDDEN_INT_NEGATION: Builtin =
    helper("negate", "as_int(get_work_dim() - 1 - (uint)a)", Other);
pub static HIDDEN_LONG_NEGATION: Builtin =
    helper("negate", "as_long(get_work_dim() - 1 - (ulong)a)", Other);
