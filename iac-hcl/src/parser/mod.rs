//! Recursive descent, straight from the characters.

mod body;
mod collections;
mod cursor;
mod expression;
mod pieces;
mod template;

use self::cursor::Cursor;
use self::pieces::Frame;
use crate::{Body, Error, Expr};

/// Boxed, since every level of nesting keeps several on the stack.
type Result<T> = std::result::Result<T, Box<Error>>;

/// Reads a file.
pub fn parse_body(source: &str) -> std::result::Result<Body, Error> {
    let mut cursor = Cursor::new(source, true);
    cursor.take_raw("\u{feff}");
    let read = |cursor: &mut Cursor| {
        let body = cursor.body()?;
        cursor.advance(0);
        let comments = std::mem::take(&mut cursor.comments);
        Ok(Body { comments, ..body })
    };
    cursor.whole(read, "an attribute or a block")
}

/// Reads a text that is one expression, in which line breaks mean nothing.
pub fn parse_expression(source: &str) -> std::result::Result<Expr, Error> {
    Cursor::new(source, false).whole(Cursor::expression, "the end of the expression")
}

/// Reads a template with no quotes around it, such as a string of a `.tf.json` file.
pub fn parse_template(source: &str) -> std::result::Result<Expr, Error> {
    Cursor::new(source, false).whole(|it| it.template(0, Frame::Bare), "the end")
}
