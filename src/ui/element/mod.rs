//! One view type for every element of the first screen.
//!
//! `view!` gives each element a type of its own, and Leptos compiles rendering code for each type.
//! That is the right trade for the tabs, which load later. The first screen is built from
//! [`Element`] instead, so its download holds that code only once.

mod render;

use std::any::Any;
use std::borrow::Cow;

use leptos::ev::{self, EventDescriptor};
use leptos::prelude::*;
use leptos::tachys::renderer::Rndr;
use wasm_bindgen::{JsCast, JsValue};

use super::live;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// Boxed, since the builder moves it at every call.
pub struct Element(Box<Parts>);

#[derive(Default)]
struct Parts {
    tag: &'static str,
    namespace: Option<&'static str>,
    attributes: Vec<(&'static str, Cow<'static, str>)>,
    bindings: Vec<Binding>,
    children: Vec<AnyView>,
}

/// Starts a listener or an effect on the real element. It runs until what it returns is dropped.
type Binding = Box<dyn FnOnce(&web_sys::Element) -> Box<dyn Any> + Send>;

pub fn html(tag: &'static str) -> Element {
    Element(Box::new(Parts {
        tag,
        ..Parts::default()
    }))
}

pub fn svg(tag: &'static str) -> Element {
    let mut element = html(tag);
    element.0.namespace = Some(SVG_NAMESPACE);
    element
}

pub fn button(label: &'static str) -> Element {
    html("button").attr("type", "button").text(label)
}

/// What is fixed.
impl Element {
    pub fn attr(mut self, name: &'static str, value: impl Into<Cow<'static, str>>) -> Self {
        self.0.attributes.push((name, value.into()));
        self
    }

    pub fn class(self, names: &'static str) -> Self {
        self.attr("class", names)
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.child(text.into())
    }

    pub fn child(mut self, view: impl IntoAny) -> Self {
        self.0.children.push(view.into_any());
        self
    }

    pub fn children(self, views: impl IntoIterator<Item: IntoAny>) -> Self {
        views.into_iter().fold(self, Self::child)
    }
}

/// What follows signals or events.
impl Element {
    pub fn live_child<V: IntoAny>(self, read: impl FnMut() -> V + Send + 'static) -> Self {
        self.child(live::part(read))
    }

    /// `None` leaves the attribute out.
    pub fn live_attr<V: Into<Option<String>>>(
        self,
        name: &'static str,
        read: impl Fn() -> V + Send + 'static,
    ) -> Self {
        self.effect(move |element| set_or_remove(element, name, read().into()))
    }

    /// For an attribute with no value, such as `disabled`.
    pub fn flag_if(self, name: &'static str, holds: impl Fn() -> bool + Send + 'static) -> Self {
        self.live_attr(name, move || holds().then(String::new))
    }

    pub fn class_if(self, name: &'static str, holds: impl Fn() -> bool + Send + 'static) -> Self {
        self.effect(move |element| _ = element.class_list().toggle_with_force(name, holds()))
    }

    pub fn live_style(
        self,
        name: &'static str,
        read: impl Fn() -> String + Send + 'static,
    ) -> Self {
        self.effect(move |element| Rndr::set_css_property(&Rndr::style(element), name, &read()))
    }

    pub fn live_prop<V: Into<JsValue>>(
        self,
        name: &'static str,
        read: impl Fn() -> V + Send + 'static,
    ) -> Self {
        self.effect(move |element| Rndr::set_property(element, name, &read().into()))
    }

    pub fn on<E: EventDescriptor<EventType: JsCast>>(
        self,
        event: E,
        handle: impl Fn(E::EventType) + 'static,
    ) -> Self {
        self.listen(
            event.name(),
            Box::new(move |event| handle(event.unchecked_into())),
        )
    }

    pub fn effect(self, update: impl Fn(&web_sys::Element) + Send + 'static) -> Self {
        self.boxed_effect(Box::new(update))
    }

    // This and `listen` are not generic, so that Leptos's code for them is compiled once.
    fn boxed_effect(mut self, update: Box<dyn Fn(&web_sys::Element) + Send>) -> Self {
        self.0.bindings.push(Box::new(move |element| {
            let element = element.clone();
            Box::new(RenderEffect::new(move |_| update(&element)))
        }));
        self
    }

    fn listen(mut self, name: Cow<'static, str>, handle: Box<dyn FnMut(ev::Event)>) -> Self {
        let listener = ev::on(ev::Custom::<ev::Event>::new(name), handle);
        let attach: Binding = Box::new(move |element| Box::new(listener.attach(element)));
        self.0.bindings.push(attach);
        self
    }
}

fn set_or_remove(element: &web_sys::Element, name: &str, value: Option<String>) {
    match value {
        Some(value) => Rndr::set_attribute(element, name, &value),
        None => Rndr::remove_attribute(element, name),
    }
}
