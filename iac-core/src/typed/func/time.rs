//! Functions on times, which are RFC 3339 text.

use crate::base::Number;
use crate::typed::expr::Expr;
use crate::typed::value::IntoExpr;

functions! {
    /// The time laid out by a pattern such as `YYYY-MM-DD hh:mm`.
    fn formatdate(pattern: String, time: String) -> String;
    /// When the plan was made, in UTC.
    fn plantimestamp() -> String;
    /// The time moved by a duration such as `1h30m` or `-10s`.
    fn timeadd(time: String, duration: String) -> String;
    /// -1, 0 or 1, as `first` is before, at or after `second`.
    fn timecmp(first: String, second: String) -> Number;
    /// The time during apply, in UTC. It differs on every run.
    fn timestamp() -> String;
}
