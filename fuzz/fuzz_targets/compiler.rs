//! Any text compiles or is refused, what is said about it can be drawn, and its bytecode verifies.
#![no_main]

use muster_compiler::Compilation;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Compilation { bytecode, diagnostics, sources, .. } =
        muster_loader::compile("fuzz.muster", text, &|_| Ok(None), None);
    assert_eq!(bytecode.is_none(), diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    for diagnostic in diagnostics.iter().take(3) {
        diagnostic.draw(&sources, false);
        diagnostic.to_json(&sources);
        for fix in diagnostic.fixes.iter().filter(|_| diagnostic.span.file.0 == 0) {
            fix.apply(text);
        }
    }
    if let Some(bytecode) = bytecode {
        muster_loader::link(bytecode);
    }
});
