//! What the parser reports.

codes! { Syntax:
    Error UNEXPECTED = "unexpected" {
        title: "Something is missing or out of place",
        explanation: "The line does not have the shape that its first word calls for. \
            The message says what was expected at the place where it goes wrong.",
        wrong: "on main\n  put 1 +\nend main\n",
        right: "on main\n  put 1 + 2\nend main\n",
    }
}
