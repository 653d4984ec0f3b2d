//! Turns a subgraph into a [`Program`].
//!
//! Nodes run in the order in which they were made, which keeps the locality of the algorithm that made them, except
//! that sines and cosines come first, together, so that they share vector lanes. A product that only one sum uses is
//! fused into it. Signs are carried along and absorbed by subtractions, so that few negations are left.

use crate::graph::{Graph, with};
use crate::program::Place;
use crate::{Expr, Function, Map, Node, Program, Step, Value};

/// A task or a step, and whether its negative is meant.
#[derive(Clone, Copy, Default)]
struct Signed {
    index: u32,
    negated: bool,
}

impl Signed {
    fn task(self) -> usize {
        self.index as usize
    }
}

/// A node of the subgraph, and what is known about its use.
#[derive(Default)]
struct Task {
    expr: Expr,
    /// None for a value that is read.
    node: Option<Node>,
    operands: [Signed; 3],
    arity: u8,
    uses: u32,
    /// Roughly the cycle at which it could be ready.
    ready: u32,
    /// Whether a sine or cosine occurs in it.
    has_sine: bool,
    /// Whether it runs before the first sines.
    early: bool,
    /// Whether it is a product that its sum works out.
    fused: bool,
    /// Whether a user that cannot absorb a sign wants its negative.
    wanted_negated: bool,
    result: Option<Signed>,
}

impl Task {
    fn operands(&self) -> &[Signed] {
        &self.operands[..self.arity.into()]
    }

    fn is_sine(&self) -> bool {
        matches!(self.node, Some(Node::Call(Function::Sin | Function::Cos, _)))
    }
}

/// With `hoist`, whatever is fixed during a run is read and not worked out. `place` says where each value is read.
pub(crate) fn schedule(outputs: &[Expr], hoist: bool, place: impl FnMut(Expr) -> Place) -> Program {
    if Graph::is_full() {
        return Program::default();
    }
    let (mut tasks, outputs) = with(|graph| graph.with_marks(|graph, marks| gather(graph, marks, outputs, hoist)));
    plan(&mut tasks, &outputs);
    let steps = Vec::with_capacity(tasks.len());
    let mut writer = Writer { tasks, place, steps, negatives: Map::default(), sines: Map::default() };
    let all = 0..writer.tasks.len();

    let first_sines: Vec<usize> = all.clone().filter(|&i| writer.tasks[i].early && writer.tasks[i].is_sine()).collect();
    all.clone().for_each(|i| writer.write_if(i, |task| task.early && !task.is_sine()));
    for &sine in &first_sines {
        writer.plain(writer.tasks[sine].operands[0]);
    }
    first_sines.into_iter().for_each(|i| writer.write_if(i, |_| true));
    all.for_each(|i| writer.write_if(i, |task| !task.early));

    let outputs = outputs.into_iter().map(|output| writer.plain(output)).collect();
    let mut origins = vec![None; writer.steps.len()];
    for task in &writer.tasks {
        task.result.inspect(|result| origins[result.task()] = Some(task.expr.negated_if(result.negated)));
    }
    Program { steps: writer.steps, outputs, origins }
}

/// The tasks below `outputs`, with operands first, and the task of each output.
fn gather(graph: &mut Graph, marks: &mut Vec<u32>, outputs: &[Expr], hoist: bool) -> (Vec<Task>, Vec<Signed>) {
    let (mut leaves, mut inner, mut pending) = (Vec::new(), Vec::new(), outputs.to_vec());
    while let Some(expr) = pending.pop().map(Expr::unsigned) {
        if marks.len() <= expr.index() {
            marks.resize(expr.index() + 1, 0);
        }
        if std::mem::replace(&mut marks[expr.index()], 1) == 0 {
            let count = pending.len();
            pending.extend(work(graph, expr, hoist).into_iter().flat_map(Node::operands));
            if pending.len() == count { leaves.push(expr) } else { inner.push(expr) }
        }
    }
    // A hoisted reciprocal is younger than its product, so leaves go first.
    inner.sort_unstable();
    let order = [leaves, inner].concat();
    order.iter().zip(0..).for_each(|(expr, index)| marks[expr.index()] = index);

    let signed = |expr: Expr| Signed { index: marks[expr.index()], negated: expr.is_negated() };
    let task = |&expr: &Expr| {
        let mut task = Task { expr, node: work(graph, expr, hoist), ..Task::default() };
        for operand in task.node.into_iter().flat_map(Node::operands) {
            task.operands[usize::from(task.arity)] = signed(operand);
            task.arity += 1;
        }
        task
    };
    let gathered = (order.iter().map(task).collect(), outputs.iter().copied().map(signed).collect());
    order.iter().for_each(|expr| marks[expr.index()] = 0);
    gathered
}

/// The operation that a program does for a node; None if it reads the value.
fn work(graph: &mut Graph, expr: Expr, hoist: bool) -> Option<Node> {
    match graph.store.node(expr) {
        Node::Constant(value) => Some(Node::Constant(value)),
        Node::Input(_) => None,
        _ if hoist && graph.is_fixed(expr) => None,
        Node::Div(a, b) if hoist && graph.is_fixed(b) => Some(Node::Mul(graph.div(Expr::ONE, b), a)),
        node => Some(node),
    }
}

/// Decides what runs early, which products are fused, and which signs are best.
fn plan(tasks: &mut [Task], outputs: &[Signed]) {
    for output in outputs {
        tasks[output.task()].uses += 1;
        tasks[output.task()].wanted_negated = output.negated;
    }
    for i in 0..tasks.len() {
        let (before, rest) = tasks.split_at_mut(i);
        let task = &mut rest[0];
        let absorbs_signs = matches!(task.node, Some(Node::Add(..) | Node::Mul(..) | Node::Div(..)));
        for operand in &task.operands[..task.arity.into()] {
            let used = &mut before[operand.task()];
            used.uses += 1;
            used.wanted_negated |= operand.negated && !absorbs_signs;
            task.ready = task.ready.max(used.ready);
            task.has_sine |= used.has_sine;
        }
        task.ready += match task.node {
            None | Some(Node::Constant(_)) => 0,
            Some(Node::Add(..) | Node::Mul(..) | Node::Select(..)) => 3,
            Some(Node::Div(..)) => 13,
            Some(_) => 40,
        };
        task.early = task.is_sine() && !task.has_sine;
        task.has_sine |= task.is_sine();
    }
    for i in (0..tasks.len()).rev() {
        let (before, rest) = tasks.split_at_mut(i);
        let task = &rest[0];
        task.operands().iter().for_each(|operand| before[operand.task()].early |= task.early);
        if let Some(Node::Add(..)) = task.node {
            // Of two products, fuse the later: the other is then off the critical path.
            let is_own_product = |&i: &usize| before[i].uses == 1 && matches!(before[i].node, Some(Node::Mul(..)));
            let products = task.operands().iter().map(|operand| operand.task()).filter(is_own_product);
            if let Some(product) = products.max_by_key(|&i| before[i].ready) {
                before[product].fused = true;
            }
        }
    }
}

struct Writer<P> {
    tasks: Vec<Task>,
    place: P,
    steps: Vec<Step>,
    /// The step that holds the negative of a step.
    negatives: Map<Value, Value>,
    /// The sine step of each angle.
    sines: Map<Value, Value>,
}

impl<P: FnMut(Expr) -> Place> Writer<P> {
    fn push(&mut self, step: Step, negated: bool) -> Signed {
        self.steps.push(step);
        Signed { index: self.steps.len() as Value - 1, negated }
    }

    /// The step that holds an operand or its negative. Leaves are fetched when they are first needed.
    fn signed(&mut self, operand: Signed) -> Signed {
        let Task { expr, node, result, .. } = self.tasks[operand.task()];
        let result = result.unwrap_or_else(|| {
            let step = if let Some(Node::Constant(value)) = node {
                Step::Number(value)
            } else {
                let (array, index) = (self.place)(expr);
                Step::Read { array, index }
            };
            self.push(step, false)
        });
        self.tasks[operand.task()].result = Some(result);
        Signed { index: result.index, negated: result.negated != operand.negated }
    }

    /// The step that holds exactly this operand.
    fn plain(&mut self, operand: Signed) -> Value {
        if let (Some(Node::Constant(value)), true) = (self.tasks[operand.task()].node, operand.negated) {
            return self.push(Step::Number(-value), false).index;
        }
        let Signed { index, negated } = self.signed(operand);
        if !negated {
            return index;
        }
        *self.negatives.entry(index).or_insert_with(|| {
            self.steps.push(Step::Neg(index));
            self.steps.len() as Value - 1
        })
    }

    fn write_if(&mut self, index: usize, condition: impl Fn(&Task) -> bool) {
        let task = &self.tasks[index];
        let Some(node) = task.node.filter(|_| task.arity > 0 && !task.fused && condition(task)) else { return };
        let ([a, b, c], wanted_negated) = (task.operands, task.wanted_negated);
        let result = match node {
            Node::Add(..) => self.sum(a, b, wanted_negated),
            Node::Mul(..) => self.product(Step::Mul, a, b, wanted_negated),
            Node::Div(..) => self.product(Step::Div, a, b, wanted_negated),
            Node::Call(function @ (Function::Sin | Function::Cos), _) => self.sine(function, a),
            _ => {
                let step = match node {
                    Node::Call(function, _) => Step::Call(function, self.plain(a)),
                    Node::Pow(..) => Step::Pow(self.plain(a), self.plain(b)),
                    Node::Atan2(..) => Step::Atan2(self.plain(a), self.plain(b)),
                    Node::Select(..) => Step::Select(self.plain(a), self.plain(b), self.plain(c)),
                    Node::Table { id, order, .. } => Step::Table { id, order, x: self.plain(a), at: self.plain(b) },
                    _ => unreachable!("{node:?} is never stored with operands"),
                };
                self.push(step, false)
            }
        };
        self.tasks[index].result = Some(result);
    }

    fn sum(&mut self, a: Signed, b: Signed, wanted_negated: bool) -> Signed {
        let (a, b) = if self.tasks[b.task()].fused { (b, a) } else { (a, b) };
        if self.tasks[a.task()].fused {
            let [x, y, _] = self.tasks[a.task()].operands;
            let [x, y, addend] = [x, y, b].map(|operand| self.signed(operand));
            let step = Step::MulAdd {
                operands: [x, y, addend].map(|operand| operand.index),
                negate_product: a.negated ^ x.negated ^ y.negated ^ wanted_negated,
                negate_addend: addend.negated ^ wanted_negated,
            };
            return self.push(step, wanted_negated);
        }
        let (a, b) = (self.signed(a), self.signed(b));
        let (x, y) = (a.index, b.index);
        if a.negated == b.negated {
            self.push(Step::Add(x, y), a.negated)
        } else {
            self.push(if a.negated == wanted_negated { Step::Sub(x, y) } else { Step::Sub(y, x) }, wanted_negated)
        }
    }

    fn product(&mut self, step: fn(Value, Value) -> Step, a: Signed, b: Signed, wanted_negated: bool) -> Signed {
        let b = self.signed(b);
        if let Some(Node::Constant(_)) = self.tasks[a.task()].node {
            let number = self.plain(Signed { index: a.index, negated: a.negated ^ b.negated ^ wanted_negated });
            return self.push(step(number, b.index), wanted_negated);
        }
        let a = self.signed(a);
        self.push(step(a.index, b.index), a.negated != b.negated)
    }

    fn sine(&mut self, function: Function, angle: Signed) -> Signed {
        let angle = self.plain(angle);
        let sine = *self.sines.entry(angle).or_insert_with(|| {
            self.steps.extend([Step::Sine(angle), Step::Cosine]);
            self.steps.len() as Value - 2
        });
        Signed { index: sine + Value::from(function == Function::Cos), negated: false }
    }
}
