//! The written form of a call.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Call;
use crate::base::text::shortened;
use crate::data::{Data, Handle, Kind};

impl Call {
    pub(crate) fn to_data(&self) -> Data {
        let kind = Kind::Tagged(self.function.clone(), Box::new(self.args.clone()));
        Data { kind, span: self.function.span.clone() }
    }
}

/// RON on one line: `approach(speed: 4)`.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_data().fmt(f)
    }
}

impl Serialize for Call {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_data().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Call {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Call.announce();
        let data = Data::deserialize(deserializer)?;
        let (function, args) = data.as_tagged().ok_or_else(|| {
            let found = shortened(&data.to_string());
            de::Error::custom(format!("expected a call like `wait(seconds: 1)`, found `{found}`"))
        })?;
        Ok(Self { function, args })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_calls() {
        let ron: Vec<Call> = Data::from_ron("[go(speed: 4), stop(), stop]").unwrap().parse().unwrap();
        let json = r#"[{"go": {"speed": 4}}, {"stop": {}}, "stop"]"#;
        assert_eq!(Data::from_json(json).unwrap().parse::<Vec<Call>>().unwrap(), ron);
        assert_eq!(serde_json::from_str::<Vec<Call>>(json).unwrap(), ron);
        assert_eq!(Data::of(&ron).unwrap().to_ron(), "[go(speed: 4), stop(), stop()]");
        assert_eq!(serde_json::to_string(&ron[0]).unwrap(), r#"{"go":{"speed":4}}"#);
        assert_eq!(ron[1].function.span.location().unwrap().column, 16);
    }

    #[test]
    fn anything_else_is_refused_where_it_stands() {
        let error = Data::from_ron("[stop(), 4]").unwrap().parse::<Vec<Call>>().unwrap_err();
        assert_eq!(error.message(), "expected a call like `wait(seconds: 1)`, found `4`");
        assert_eq!(error.location().unwrap().column, 10);
    }
}
