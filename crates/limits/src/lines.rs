//! A few named values in one string, so that an exchange stays small and cheap to copy.

use serde::{Deserialize, Serialize};

/// `name:value` lines. Names are lower case and unique, and values hold no control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Lines(String);

impl Lines {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(String::with_capacity(bytes))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        lines(&self.0).find_map(|(line, _)| line.strip_prefix(name)?.strip_prefix(':'))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        lines(&self.0).filter_map(|(line, _)| line.split_once(':'))
    }

    /// Adds a value. A second value for a name joins the first as a list, as repeated headers do.
    pub fn add(&mut self, name: &str, value: &str) {
        let start = self.0.len();
        self.0.push_str(name);
        self.0[start..].make_ascii_lowercase();
        self.0.push(':');
        let value_start = self.0.len();
        if value.bytes().any(|byte| byte.is_ascii_control()) {
            self.0.extend(value.chars().map(|c| if c.is_control() { ' ' } else { c }));
        } else {
            self.0.push_str(value);
        }
        self.0.push('\n');

        let label = &self.0[start..value_start];
        let earlier = lines(&self.0[..start]).find(|(line, _)| line.starts_with(label));
        if let Some((_, end)) = earlier {
            let item = format!(", {}", &self.0[value_start..self.0.len() - 1]);
            self.0.truncate(start);
            self.0.insert_str(end, &item);
        }
    }

    /// Every name from either side. The result does not depend on which side is which.
    pub fn union(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        let mut all: Vec<_> = self.iter().chain(other.iter()).collect();
        all.sort_unstable();
        all.dedup_by_key(|(name, _)| *name);
        all.into_iter().collect()
    }

    /// The same with some text replaced in one value.
    pub fn replace_in(&self, wanted: &str, text: &str, with: &str) -> Self {
        let mut lines = Self::default();
        self.iter().for_each(|(name, value)| {
            lines.add(name, &if name == wanted { value.replace(text, with) } else { value.into() });
        });
        lines
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Lines {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        let mut lines = Self::default();
        for (name, value) in pairs {
            lines.add(name, value);
        }
        lines
    }
}

/// Each line, and where it ends.
fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes())
        .map(move |end| (&text[std::mem::replace(&mut start, end + 1)..end], end))
}
