//! Frees the points of tables, which are otherwise fixed when the equations are derived.

use super::signals::follows;
use crate::*;

impl Model {
    /// Whether a change of one of these parameters would move points that are fixed.
    pub fn moves_a_table(&self, parameters: &[Id<Parameter>]) -> bool {
        let following = self.following(parameters, &[]);
        let fixed = self.tables.entries().iter().filter(|table| !table.is_free);
        let mut nodes = fixed.flat_map(|table| table.formulas.iter().flatten()).flat_map(|expr| &expr.nodes);
        nodes.any(|node| follows(node.op, &following))
    }

    /// Makes the points of every table follow their formulas, since one table may be made from another.
    pub fn free_tables(&mut self) {
        self.tables.items_mut().for_each(|table| table.is_free = !table.formulas.is_empty());
    }
}
