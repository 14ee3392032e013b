//! Makes a delay function out of a task that asks for its own retry, as in
//! `raise self.retry(countdown=2 ** self.request.retries)`.
//!
//! It keeps the way to that call, and on it only what works out the argument or tests the counter.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::tree::{Function, Kind, Node, Parameter, Pattern, Span};
use super::value::Closure;
use super::{Doubt, Outside, Survey, Value};

/// How many variables deep the counter is followed.
const MOST_STEPS: usize = 4;

struct Slicer<'a> {
    call: Span,
    /// What the function gives once it reaches the call.
    result: Node,
    /// The counter, and the variables that are worked out from it.
    moving: BTreeSet<&'a str>,
    /// The names in all that has been kept so far.
    needed: BTreeSet<String>,
    /// Whether a test of the counter was passed over that may avoid the call.
    is_unsure: bool,
}

impl Survey<'_> {
    /// A function of the call's receiver. It gives the argument of this name, or else the receiver's
    /// member `fallback`, and gives nothing where a test of the member `counter` avoids the call.
    /// With none of its names worked out from the counter, there is no such function.
    pub fn argument_as_function(
        &self,
        call: &Outside,
        argument: &str,
        fallback: &str,
        counter: &str,
    ) -> Option<Result<Value, Doubt>> {
        let around = self.machine.found.functions.iter();
        let closure = around
            .filter(|closure| closure.function.span.contains(call.span))
            .max_by_key(|closure| closure.function.span.start)?;
        let body = &closure.function.body;
        let (callee, arguments) = body.descendants().find_map(|node| match &node.kind {
            Kind::Call(callee, arguments) if node.span == call.span => Some((callee, arguments)),
            _ => None,
        })?;
        let Kind::Member(receiver, _) = &callee.kind else {
            return None;
        };
        let given = arguments
            .iter()
            .find(|one| one.name.as_deref() == Some(argument));
        let result = given.map_or_else(
            || at(call.span, Kind::Member(receiver.clone(), fallback.into())),
            |given| given.value.clone(),
        );
        let mut slicer = Slicer {
            call: call.span,
            needed: result.names().map(String::from).collect(),
            result,
            is_unsure: false,
            moving: worked_out_from(counter, body),
        };
        let body = slicer.way_into(body);
        if slicer.is_unsure {
            let why = "The task tests its count of retries elsewhere too, and may end sooner.";
            return Some(Err(Doubt::Unclear(call.span.line, why.into())));
        }
        if !slicer.is_moving(&body) {
            return None;
        }
        let parameter = Parameter {
            pattern: Pattern::Name(receiver.last_name()?.into()),
            type_name: None,
            default: None,
            is_rest: false,
        };
        let function = Function {
            name: None,
            receiver: None,
            parameters: vec![parameter],
            decorators: Vec::new(),
            body,
            is_async: false,
            is_constructor: false,
            span: call.span,
        };
        Some(Ok(Value::Function(Rc::new(Closure {
            function: Rc::new(function),
            scope: closure.scope.clone(),
            this: None,
        }))))
    }
}

impl Slicer<'_> {
    /// What matters of a node that holds the call.
    fn way_into(&mut self, node: &Node) -> Node {
        let children = node.children();
        let holder = children
            .iter()
            .position(|child| child.span.contains(self.call));
        let Some(index) = holder.filter(|_| node.span != self.call || children.len() == 1) else {
            return at(self.call, Kind::Return(Some(self.result.clone().into())));
        };
        let inner = self.way_into(children[index]);
        let kind = match &node.kind {
            Kind::If(test, ..) if index > 0 && self.is_moving(test) => {
                self.need(test);
                let (way, other) = (inner.into(), leave(node.span).into());
                let (then, otherwise) = if index == 1 {
                    (way, other)
                } else {
                    (other, way)
                };
                Kind::If(test.clone(), then, Some(otherwise))
            }
            Kind::Block(nodes) => {
                let mut kept = self.kept_of(&nodes[..index]);
                kept.push(inner);
                Kind::Block(kept)
            }
            // Whether such a test comes before the failure cannot be determined.
            Kind::Try(parts) if index > 0 => {
                self.is_unsure |= parts.body.descendants().any(|node| self.is_guard(node));
                return inner;
            }
            _ => return inner,
        };
        at(node.span, kind)
    }

    fn kept_of(&mut self, nodes: &[Node]) -> Vec<Node> {
        let mut kept: Vec<Node> = nodes
            .iter()
            .rev()
            .filter_map(|node| self.kept(node))
            .collect();
        kept.reverse();
        kept
    }

    /// What matters of a statement before the call, if anything.
    fn kept(&mut self, node: &Node) -> Option<Node> {
        let sets_needed = node
            .descendants()
            .filter_map(assignment)
            .any(|(name, _)| self.needed.contains(name));
        match &node.kind {
            _ if sets_needed => {
                self.need(node);
                Some(node.clone())
            }
            Kind::If(test, then, otherwise) => {
                let is_moving = self.is_moving(test);
                let mut side = |side: &Node| match is_moving && leaves(side) {
                    true => Some(leave(side.span)),
                    false => self.kept(side),
                };
                let (then, otherwise) = (side(then), otherwise.as_deref().and_then(side));
                then.as_ref().or(otherwise.as_ref())?;
                self.need(test);
                let then = then.unwrap_or_else(|| at(node.span, Kind::Nothing));
                let kind = Kind::If(test.clone(), then.into(), otherwise.map(Box::new));
                Some(at(node.span, kind))
            }
            Kind::Block(nodes) => {
                let kept = self.kept_of(nodes);
                (!kept.is_empty()).then(|| at(node.span, Kind::Block(kept)))
            }
            _ => {
                self.is_unsure |= node.descendants().any(|node| self.is_guard(node));
                None
            }
        }
    }

    /// Whether it tests the counter, and returns.
    fn is_guard(&self, node: &Node) -> bool {
        let returns = |inner: &Node| matches!(inner.kind, Kind::Return(_));
        matches!(&node.kind, Kind::If(test, ..) if self.is_moving(test))
            && node.descendants().any(returns)
    }

    fn is_moving(&self, node: &Node) -> bool {
        node.names().any(|name| self.moving.contains(name))
    }

    fn need(&mut self, node: &Node) {
        self.needed.extend(node.names().map(String::from));
    }
}

fn worked_out_from<'a>(counter: &'a str, body: &'a Node) -> BTreeSet<&'a str> {
    let mut moving = BTreeSet::from([counter]);
    for _ in 0..MOST_STEPS {
        for (name, value) in body.descendants().filter_map(assignment) {
            if value.names().any(|used| moving.contains(used)) {
                moving.insert(name);
            }
        }
    }
    moving
}

fn assignment(node: &Node) -> Option<(&str, &Node)> {
    match &node.kind {
        Kind::Assign(Pattern::Name(name), value)
        | Kind::Let(Pattern::Name(name), _, Some(value)) => Some((name, value)),
        _ => None,
    }
}

fn leaves(node: &Node) -> bool {
    match &node.kind {
        Kind::Block(nodes) => nodes.last().is_some_and(leaves),
        kind => matches!(kind, Kind::Return(_) | Kind::Throw(_)),
    }
}

fn leave(span: Span) -> Node {
    at(span, Kind::Return(None))
}

fn at(span: Span, kind: Kind) -> Node {
    Node { kind, span }
}
