//! How Leptos puts an [`Element`] on the page, and updates it there.

use std::any::Any;
use std::borrow::Cow;

use leptos::attr::any_attribute::AnyAttribute;
use leptos::prelude::*;
use leptos::tachys::hydration::Cursor;
use leptos::tachys::renderer::Rndr;
use leptos::tachys::view::any_view::AnyViewState;
use leptos::tachys::view::{Position, PositionState};

use super::{Binding, Element, Parts};

pub struct Built {
    node: web_sys::Element,
    tag: &'static str,
    attributes: Vec<(&'static str, Cow<'static, str>)>,
    running: Vec<Box<dyn Any>>,
    children: Vec<AnyViewState>,
}

impl Built {
    /// Whether only values differ, so that the node can stay, and with it the focus.
    fn has_shape_of(&self, parts: &Parts) -> bool {
        self.tag == parts.tag
            && self.running.len() == parts.bindings.len()
            && self.children.len() == parts.children.len()
            && self.attributes.len() == parts.attributes.len()
            && (self.attributes.iter().zip(&parts.attributes)).all(|(old, new)| old.0 == new.0)
    }
}

fn start(bindings: Vec<Binding>, node: &web_sys::Element) -> Vec<Box<dyn Any>> {
    bindings.into_iter().map(|bind| bind(node)).collect()
}

impl Render for Element {
    type State = Built;

    fn build(self) -> Built {
        let parts = *self.0;
        let node = Rndr::create_element(parts.tag, parts.namespace);
        for (name, value) in &parts.attributes {
            Rndr::set_attribute(&node, name, value);
        }
        let running = start(parts.bindings, &node);
        let mut children: Vec<_> = parts.children.into_iter().map(Render::build).collect();
        for child in &mut children {
            child.mount(&node, None);
        }
        Built {
            node,
            tag: parts.tag,
            attributes: parts.attributes,
            running,
            children,
        }
    }

    fn rebuild(self, built: &mut Built) {
        if !built.has_shape_of(&self.0) {
            let mut replacement = self.build();
            built.insert_before_this(&mut replacement);
            return std::mem::replace(built, replacement).unmount();
        }
        let parts = *self.0;
        for ((name, old), (_, new)) in built.attributes.iter().zip(&parts.attributes) {
            if old != new {
                Rndr::set_attribute(&built.node, name, new);
            }
        }
        built.attributes = parts.attributes;
        built.running = start(parts.bindings, &built.node);
        for (child, old) in parts.children.into_iter().zip(&mut built.children) {
            child.rebuild(old);
        }
    }
}

impl Mountable for Built {
    fn unmount(&mut self) {
        self.node.unmount();
    }

    fn mount(&mut self, parent: &web_sys::Element, marker: Option<&web_sys::Node>) {
        self.node.mount(parent, marker);
    }

    fn insert_before_this(&self, child: &mut dyn Mountable) -> bool {
        self.node.insert_before_this(child)
    }

    fn elements(&self) -> Vec<web_sys::Element> {
        self.node.elements()
    }
}

leptos::tachys::no_attrs!(Element);

/// Every view must have this trait, though only a page with a server uses it.
impl RenderHtml for Element {
    type AsyncOutput = Self;
    type Owned = Self;

    const MIN_LENGTH: usize = 0;

    fn dry_resolve(&mut self) {}

    async fn resolve(self) -> Self {
        self
    }

    fn to_html_with_buf(
        self,
        _: &mut String,
        _: &mut Position,
        _: bool,
        _: bool,
        _: Vec<AnyAttribute>,
    ) {
        unreachable!("Leptos is built without its `ssr` feature")
    }

    fn hydrate<const FROM_SERVER: bool>(self, _: &Cursor, _: &PositionState) -> Built {
        unreachable!("Leptos is built without its `hydrate` feature")
    }

    fn into_owned(self) -> Self {
        self
    }
}
