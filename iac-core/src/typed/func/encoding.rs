//! Encodings, hashes and ids.

use super::call;
use crate::base::Number;
use crate::typed::expr::Expr;
use crate::typed::value::{Complete, IntoExpr, Value};
use crate::typed::{Any, Map};

functions! {
    /// The UTF-8 text that this Base64 stands for.
    fn base64decode(base64: String) -> String;
    /// The text as Base64.
    fn base64encode(text: String) -> String;
    /// Undoes [`base64gzip`]. Only OpenTofu has it.
    fn base64gunzip(base64: String) -> String;
    /// The text compressed with gzip, as Base64.
    fn base64gzip(text: String) -> String;
    /// The SHA-256 hash of the text, as Base64.
    fn base64sha256(text: String) -> String;
    /// The SHA-512 hash of the text, as Base64.
    fn base64sha512(text: String) -> String;
    /// A bcrypt hash with a new salt on every run. The usual `cost` is 10.
    fn bcrypt(text: String, cost: Number) -> String;
    /// The rows of CSV text, each keyed by the names in its first line.
    fn csvdecode(csv: String) -> Vec<Map<String>>;
    /// The value that JSON text stands for. [`cast`](Expr::cast) gives it a type.
    fn jsondecode(json: String) -> Any;
    /// The MD5 hash of the text, in hexadecimal.
    fn md5(text: String) -> String;
    /// Decrypts Base64 that has PKCS #1 v1.5 padding, with an RSA key in PEM.
    fn rsadecrypt(ciphertext: String, private_key: String) -> String;
    /// The SHA-1 hash of the text, in hexadecimal.
    fn sha1(text: String) -> String;
    /// The SHA-256 hash of the text, in hexadecimal.
    fn sha256(text: String) -> String;
    /// The SHA-512 hash of the text, in hexadecimal.
    fn sha512(text: String) -> String;
    /// The text that this Base64 stands for in an encoding such as `UTF-16LE`.
    fn textdecodebase64(base64: String, encoding: String) -> String;
    /// The text in an encoding such as `UTF-16LE`, as Base64.
    fn textencodebase64(text: String, encoding: String) -> String;
    /// Undoes [`urlencode`]. Only OpenTofu has it.
    fn urldecode(text: String) -> String;
    /// The text escaped for a URL's query.
    fn urlencode(text: String) -> String;
    /// A random UUID, new on every run.
    fn uuid() -> String;
    /// The UUID of `name` in `namespace`, which is `dns`, `url`, `oid`, `x500` or a UUID.
    fn uuidv5(namespace: String, name: String) -> String;
    /// The value that YAML text stands for. [`cast`](Expr::cast) gives it a type.
    fn yamldecode(yaml: String) -> Any;
}

/// The value as JSON text, with sorted keys.
pub fn jsonencode(value: impl Value<State: Complete>) -> Expr<String> {
    call("jsonencode", [value.term()])
}

/// The value as YAML text, with sorted keys.
pub fn yamlencode(value: impl Value<State: Complete>) -> Expr<String> {
    call("yamlencode", [value.term()])
}
