//! As much of Python's `datetime` as templates use.

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use jiff::fmt::strtime;
use minijinja::value::{Object, ObjectRepr, from_args};
use minijinja::{Error, ErrorKind, State, Value};
use std::fmt;
use std::sync::Arc;

pub fn now() -> Value {
    Value::from_object(Date(ZonedDateTime::now().datetime()))
}

#[derive(Debug)]
pub struct Date(pub DateTime);

impl Object for Date {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        Some(match key.as_str()? {
            "year" => self.0.year().into(),
            "month" => self.0.month().into(),
            "day" => self.0.day().into(),
            _ => return None,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State,
        name: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        if name != "strftime" {
            return Err(ErrorKind::UnknownMethod.into());
        }
        let (format,): (&str,) = from_args(args)?;
        strtime::format(format, self.0)
            .map(Value::from)
            .map_err(|why| Error::new(ErrorKind::InvalidOperation, why.to_string()))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0.strftime("%F %T"))
    }
}
