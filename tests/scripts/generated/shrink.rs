//! Making a script smaller while it still shows a fault.

/// Drops lines, unwraps blocks and simplifies what is in parentheses, until none of that helps.
pub fn shrink(script: &str, shows_fault: impl Fn(&str) -> bool) -> String {
    let mut lines: Vec<String> = script.lines().map(str::to_owned).collect();
    let text = |lines: &[String]| lines.join("\n") + "\n";
    loop {
        let before = lines.clone();
        for simpler in [without_lines, with_simpler_parts] {
            let mut position = lines.len();
            while position > 0 {
                position = position.min(lines.len()) - 1;
                while let Some(smaller) =
                    simpler(&lines, position).into_iter().find(|it| shows_fault(&text(it)))
                {
                    lines = smaller;
                }
            }
        }
        if lines == before {
            return text(&lines);
        }
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Without the line and the block that it opens, or with only that block's first part.
fn without_lines(lines: &[String], start: usize) -> Vec<Vec<String>> {
    let Some(first) = lines.get(start) else { return Vec::new() };
    let level: Vec<usize> = (start + 1..lines.len())
        .filter(|&at| indentation(&lines[at]) <= indentation(first))
        .collect();
    let replaced =
        |end: usize, kept: &[String]| [&lines[..start], kept, &lines[end + 1..]].concat();
    let mut candidates = Vec::new();
    if let Some(&end) = level.iter().find(|&&at| lines[at].trim_start().starts_with("end ")) {
        let body: Vec<String> =
            lines[start + 1..level[0]].iter().map(|line| line.replacen("  ", "", 1)).collect();
        candidates.extend([replaced(end, &[]), replaced(end, &body)]);
    }
    candidates.push(replaced(start, &[]));
    candidates
}

/// With one parenthesis of the line replaced by a constant or by a parenthesis inside it.
fn with_simpler_parts(lines: &[String], position: usize) -> Vec<Vec<String>> {
    let (line, mut open, mut groups) = (&lines[position], Vec::new(), Vec::new());
    for (at, bracket) in line.match_indices(['(', ')']) {
        if bracket == "(" {
            open.push(at)
        } else {
            groups.extend(open.pop().map(|start| start..at + 1))
        }
    }
    let mut candidates = Vec::new();
    for group in groups.iter().rev() {
        let inner =
            groups.iter().filter(|inner| group.start < inner.start && inner.end < group.end);
        let parts = ["(1)", "(true)"].into_iter().chain(inner.map(|inner| &line[inner.clone()]));
        for part in parts.filter(|part| part.len() < group.len()) {
            let mut candidate = lines.to_vec();
            candidate[position].replace_range(group.clone(), part);
            candidates.push(candidate);
        }
    }
    candidates
}

#[test]
fn only_what_shows_the_fault_is_left() {
    let script =
        "on main\n  put 1\n  repeat 3\n    put ((2 + 2) * (bad))\n  end repeat\nend main\n";
    let shows_fault = |script: &str| {
        script.contains("bad") && crate::trial::program(&script.replace("bad", "1")).is_ok()
    };
    assert_eq!(shrink(script, shows_fault), "on main\n  put (bad)\nend main\n");
}
