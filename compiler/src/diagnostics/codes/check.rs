//! Mistakes and warnings that the checker finds in a script that parses.

codes! { Check:
}
