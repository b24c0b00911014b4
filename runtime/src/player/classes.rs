//! The classes that a script tags objects with.

use muster_vm::Handle;

use super::Player;
use crate::nouns::CLASSES;

impl Player {
    /// The bit of a class that the script has declared.
    pub fn declared_class(&self, bit: i64) -> Option<u8> {
        (CLASSES.len() as i64..self.classes.len() as i64).contains(&bit).then_some(bit as u8)
    }

    /// The names of an object's tags, in the order in which they were given.
    pub fn tags(&self, object: Handle) -> impl Iterator<Item = &str> {
        self[object].tags.iter().map(|&bit| self.classes[usize::from(bit)].name.as_str())
    }

    pub fn tag(&mut self, object: Handle, class: u8) {
        if !self[object].tags.contains(&class) {
            self[object].tags.push(class);
            self.derive_classes(object);
        }
    }

    pub fn untag(&mut self, object: Handle, class: u8) {
        self[object].tags.retain(|&tag| tag != class);
        self.derive_classes(object);
    }

    pub fn clear_tags(&mut self, object: Handle) {
        self[object].tags.clear();
        self.derive_classes(object);
    }

    fn derive_classes(&mut self, object: Handle) {
        let built_in = self.piece(object).map_or(0, |piece| piece.kind.classes());
        let classes = self[object]
            .tags
            .iter()
            .fold(built_in, |all, &tag| all | self.classes[usize::from(tag)].lineage);
        (self[object].now.classes, self.view[object].classes) = (classes, classes);
    }
}
