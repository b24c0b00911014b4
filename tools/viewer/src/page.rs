//! The shell of a page that needs no other file, and the data that it carries.

use base64::Engine;
use html_escape::encode_text;
use serde::Serialize;

/// Data larger than this is deflated. Smaller data stays legible in the file.
const LARGEST_PLAIN: usize = 256 << 10;

/// A whole document. Its policy forbids the browser to fetch anything.
pub(crate) fn document(title: &str, style: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{common}{style}</style>
</head>
<body>
{body}</body>
</html>
"#,
        title = encode_text(title),
        common = include_str!("../page/common.css"),
    )
}

/// An element that holds `data` for the page's `readBlock`.
pub(crate) fn block(id: &str, data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("a page's data is plain");
    let (kind, content) = if json.len() <= LARGEST_PLAIN {
        // Only `<` can end the element or start a comment, and JSON has it only inside strings.
        ("application/json", json.replace('<', "\\u003c"))
    } else {
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 6);
        ("application/zlib", base64::engine::general_purpose::STANDARD.encode(deflated))
    };
    format!("<script id=\"{id}\" type=\"{kind}\">{content}</script>\n")
}
