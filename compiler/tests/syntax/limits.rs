//! Deep texts are refused and long ones are not, on a stack no larger than a worker thread's.

use muster_compiler::diagnostics::codes;
use muster_compiler::syntax::MAX_NESTING;

use crate::parse;

/// The codes reported for a handler that holds `body`.
fn codes_for(body: String) -> Vec<codes::Code> {
    let parse = move || {
        parse(&format!("on main\n{body}\nend main"))
            .diagnostics
            .iter()
            .map(|found| found.code)
            .collect()
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(parse).unwrap().join().unwrap()
}

#[test]
fn everything_nests_up_to_the_limit_and_no_further() {
    let forms = [
        ("get ", "(", ")"),
        ("get ", "1 or 1 and 1 = 1 < 1 & 1 + 1 * 1 ^ (", ")"),
        ("get ", "[", "]"),
        ("get ", "{a: ", "}"),
        ("get ", "f(", ")"),
        ("get ", "t[", "]"),
        ("get ", "", "[1]"),
        ("get ", "not ", ""),
        ("get ", "the abs of ", ""),
        ("get ", "item 1 of ", ""),
        ("get ", "item ", " of t"),
        ("get ", "the number of items in ", ""),
        ("get ", "last city of ", ""),
        ("get ", "every city in ", ""),
        ("get ", "there is a city where ", ""),
        ("halt ", "the nearest city to ", ""),
        ("", "if x then ", ""),
        ("", "if x then\n", "\nend if"),
        ("", "repeat\n", "\nend repeat"),
        ("", "try\n", "\nend try"),
        ("", "switch\ncase x\n", "\nend switch"),
    ];
    for (start, before, after) in forms {
        let nest =
            |depth| codes_for([start, &before.repeat(depth), "x", &after.repeat(depth)].concat());
        assert_eq!(nest(MAX_NESTING), [], "{before}");
        assert_eq!(nest(MAX_NESTING + 1), [codes::NESTED_TOO_DEEPLY], "{before}");
        assert_eq!(nest(5000), [codes::NESTED_TOO_DEEPLY], "{before}");
    }
}

#[test]
fn tests_of_tests_count_as_nesting() {
    for link in [" is a number", " is a number & 1"] {
        assert_eq!(codes_for(format!("get x{}", link.repeat(5000))), [codes::NESTED_TOO_DEEPLY]);
    }
}

#[test]
fn long_chains_are_not_nesting() {
    for link in [" + 1", " ^ 1", " * 2 - 1", " and x is a number"] {
        assert_eq!(codes_for(format!("get 1{}", link.repeat(20_000))), []);
    }
    assert_eq!(
        codes_for(format!("if x then get 1{}", "\nelse if x then get 1".repeat(20_000))),
        []
    );
    assert_eq!(codes_for(format!("if x then\n{}end if", "else if x then\n".repeat(20_000))), []);
}
