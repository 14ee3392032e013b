//! The raw text of every field: the only state that the page stores.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs(Vec<(String, String)>);

/// One change to the inputs. Buttons and choices carry these as data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Set(String, String),
    /// Puts a field back to its default.
    Reset(String),
    /// Resets every field whose key starts so.
    ResetAll(String),
}

impl Inputs {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs()
            .find(|(known, _)| *known == key)
            .map(|(_, text)| text)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, text)| (key.as_str(), text.as_str()))
    }

    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            match edit {
                Edit::Set(key, text) => match self.0.iter_mut().find(|(known, _)| *known == key) {
                    Some(pair) => pair.1 = text,
                    None => self.0.push((key, text)),
                },
                Edit::Reset(key) => self.0.retain(|(known, _)| *known != key),
                Edit::ResetAll(prefix) => self.0.retain(|(known, _)| !known.starts_with(&prefix)),
            }
        }
    }

    /// A copy with these edits made.
    pub fn with(&self, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edited = self.clone();
        edited.apply(edits);
        edited
    }
}

impl Edit {
    pub fn set(key: &str, text: &str) -> Self {
        Self::Set(key.into(), text.into())
    }
}
