//! Replaces subjects' names by aliases, as whole values and inside sentences and paths.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;
use limits::keys::Impact;
use limits::{HolderName, Moment, Profile, Scope};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::settings::{random_token, read_text, write_private};
use crate::{Result, Service};

/// Members that hold Quotascope's own words, even where a subject is named like one.
const OWN_WORDS: [&str; 10] =
    ["scope", "meter", "cause", "confidence", "severity", "basis", "state", "status", "kind", "source"];

/// A subject has the same alias in every export from one data directory. The secret behind the aliases never leaves
/// it, so a name cannot be found by trying likely ones.
pub struct Mask {
    secret: [u8; 32],
    names: HashSet<HolderName>,
    lengths: BTreeSet<usize>,
}

impl Mask {
    pub const KEY_FILE: &str = "mask.key";

    pub fn load(service: &Service) -> Result<Self> {
        let path = service.dir.path().join(Self::KEY_FILE);
        {
            let _editing = service.editing.lock();
            if !path.exists() {
                write_private(&path, random_token().as_bytes())?;
            }
        }
        let names = service.store.names_in_scope(Scope::Subject)?;
        Ok(Self {
            secret: blake3::hash(read_text(&path)?.as_bytes()).into(),
            lengths: names
                .iter()
                .map(HolderName::len)
                .filter(|length| *length > 0)
                .collect::<HashSet<_>>()
                .into_iter()
                .collect(),
            names: names.into_iter().collect(),
        })
    }

    pub fn name_count(&self) -> usize {
        self.names.len()
    }

    pub fn alias(&self, name: &str) -> String {
        format!("subject-{}", &blake3::keyed_hash(&self.secret, name.as_bytes()).to_hex()[..12])
    }

    pub fn row(&self, row: &mut Value) {
        // The audit log outlives a connection's subjects, so the names in an impact may no longer be known.
        if let Some(impact) = row.get_mut("impact") {
            each_text(impact, &mut |sentence| {
                if let Some((calls, _)) = sentence.split_once(Impact::BEFORE_SUBJECTS) {
                    *sentence = format!("{calls}{}subjects that are masked.", Impact::BEFORE_SUBJECTS);
                }
            });
        }
        let mut own = Vec::new();
        each_text(row, &mut |text| own.extend(self.names.get(text.as_str()).map(HolderName::as_str)));
        each_text(row, &mut |text| *text = self.text(text, &own));
    }

    /// A name that is a number or very short could be any word. It is masked in a sentence only where it is among
    /// `own`, the subjects that the row is about, or is marked as a name by the words around it.
    pub fn text(&self, text: &str, own: &[&str]) -> String {
        if self.names.contains(text) {
            return self.alias(text);
        }
        if text.parse::<Moment>().is_ok() {
            return text.into();
        }
        let text = &self.encoded_steps(text);
        let (mut masked, mut at) = (String::new(), 0);
        while let Some(next) = text[at..].chars().next() {
            let before = &text[..at];
            let after = |name: &str| &text[at + name.len()..];
            let is_meant = |name: &str| {
                (name.len() > 2 && !name.bytes().all(|byte| byte.is_ascii_digit()))
                    || own.contains(&name)
                    || (before.ends_with(" for ")
                        && [" on ", " and ", " in "].iter().any(|word| after(name).starts_with(word)))
                    || before.ends_with(['/', '“', '`', '"'])
                    || ["subject ", "Subject ", "customer "].iter().any(|word| before.ends_with(word))
            };
            let name_of = |length: &usize| {
                let name = text.get(at..at + length).filter(|name| self.names.contains(*name))?;
                (is_boundary(text, at + length) && is_meant(name)).then_some(name)
            };
            let found = is_boundary(text, at).then(|| self.lengths.iter().rev().find_map(name_of)).flatten();
            match found {
                Some(name) => masked.push_str(&self.alias(name)),
                None => masked.push(next),
            }
            at += found.map_or(next.len_utf8(), str::len);
        }
        masked
    }

    /// The fixed steps of a route stay, so that the call is still the same operation.
    pub fn path(&self, profile: &Profile, method: &str, path: &str) -> String {
        let route = profile.operation_of(method, path).map(|operation| &operation.route);
        let named = route.and_then(|route| route.parameter("subject", path));
        let mut steps: Vec<Cow<'_, str>> = path.split('/').map(Cow::from).collect();
        for index in 0..steps.len() {
            let step = &*steps[index];
            let masked = match named {
                Some(name) if name == step => self.alias(&percent_decode_str(step).decode_utf8_lossy()),
                _ => self.text(step, &[]),
            };
            if masked != step {
                let plain = std::mem::replace(&mut steps[index], masked.into());
                if route.is_some_and(|route| !route.fits(method, &steps.join("/"))) {
                    steps[index] = plain;
                }
            }
        }
        steps.join("/")
    }

    /// Decodes the steps of a path that are a name once decoded, such as `ann%40example.com`.
    fn encoded_steps<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !text.contains('%') {
            return text.into();
        }
        let decode = |piece: &'t str| {
            let step = piece.trim_end_matches(['/', ' ']);
            let name = percent_decode_str(step).decode_utf8().ok().filter(|name| self.names.contains(&**name));
            name.map_or(Cow::from(piece), |name| format!("{name}{}", &piece[step.len()..]).into())
        };
        text.split_inclusive(['/', ' ']).map(decode).collect::<String>().into()
    }
}

fn is_boundary(text: &str, at: usize) -> bool {
    !(text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric))
}

fn each_text(value: &mut Value, each: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => each(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, each)),
        Value::Object(members) => {
            let is_outside = |name: &str, member: &Value| !(member.is_string() && OWN_WORDS.contains(&name));
            let outside = members.iter_mut().filter(|(name, member)| is_outside(name, member));
            outside.for_each(|(_, member)| each_text(member, each));
        }
        _ => {}
    }
}
