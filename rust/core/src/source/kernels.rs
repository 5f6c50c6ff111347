//! Finds the kernels that a source defines, as far as that can be done without preprocessing.

use super::tokens;

/// Returns the names of the kernels that have a body in `text`. One that a macro makes is missed.
pub(crate) fn defined_in(text: &str) -> Vec<String> {
    let (mut names, mut previous) = (Vec::new(), String::new());
    let (mut is_kernel, mut name) = (false, None);
    tokens::read(text, |token| {
        match token.text.as_str() {
            "kernel" | "__kernel" => is_kernel = true,
            "(" if is_kernel && name.is_none() => name = Some(previous.clone()),
            end @ ("{" | ";") => {
                names.extend(name.take().filter(|_| end == "{"));
                is_kernel = false;
            }
            _ => {}
        }
        previous = token.text;
    });
    names
}

#[cfg(test)]
mod tests {
    use super::defined_in;

    #[test]
    fn only_kernels_with_a_body_are_found() {
        let text = "kernel void declared(int a); // kernel void commented() {}
            int plain(int a) { return a; }
            __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void first(int (*a)[2]) {}
            void kernel second() { declared(1); { plain(2); } }";
        assert_eq!(defined_in(text), ["first", "second"]);
    }
}
