//! How much the readers accept. Past a limit they refuse at once, before the work that it guards.

use dalembert_diagnostic::Diagnostic;

/// The greatest count of something.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) most: usize,
    what: &'static str,
    remedy: &'static str,
}

impl Limit {
    /// The refusal, if `found` is past the limit.
    pub(crate) fn check(self, found: usize) -> Result<(), Diagnostic> {
        if found <= self.most {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{found} {}; the limit is {}", self.what, self.most)).remedy(self.remedy))
    }
}

pub(crate) const fn limit(most: usize, what: &'static str, remedy: &'static str) -> Limit {
    Limit { most, what, remedy }
}

const SMALLER: &str = "split the model, or simplify it";

pub(crate) const FILE_BYTES: Limit =
    limit(16 << 20, "bytes in the file", "is it the right file? Put long tables in CSV files");
pub(crate) const CSV_BYTES: Limit =
    limit(256 << 20, "bytes in the file", "drop the rows or columns that are not needed");
pub(crate) const NESTING: Limit = limit(64, "levels of nesting", "close the brackets that are left open");
pub(crate) const YAML_NODES: Limit = limit(1_000_000, "YAML nodes", "put long tables in CSV files");
pub(crate) const ANCHORS: Limit = limit(100_000, "anchors", "remove those that no alias uses");
pub(crate) const ALIASED_NODES: Limit =
    limit(1_000_000, "or more YAML nodes after aliases", "use fewer aliases of aliases");
pub(crate) const ALIASED_BYTES: Limit =
    limit(32 << 20, "or more bytes of text after aliases", "name long expressions in `definitions`");
pub(crate) const EXPRESSION_NESTING: Limit =
    limit(128, "levels of nesting in an expression", "name its parts in `definitions`");
pub(crate) const TERMS: Limit =
    limit(5_000_000, "or more names, numbers and operators in expressions", "name what is repeated in `definitions`");
pub(crate) const COORDINATES: Limit = limit(10_000, "coordinates", SMALLER);
pub(crate) const FRAMES: Limit = limit(30_000, "frames", SMALLER);
pub(crate) const CONTACTS: Limit = limit(20_000, "contacts", "use fewer entries, each of which lists many frames");
pub(crate) const TABLE_ROWS: Limit = limit(50_000_000, "or more rows in the files of all tables", "thin out the data");
pub(crate) const PART_DEPTH: Limit = limit(16, "levels of parts within parts", "nest the parts less deeply");
const FEWER: &str = "repeat less, or use fewer parts";
pub(crate) const EXPANDED_NODES: Limit = limit(400_000, "or more YAML nodes from repetitions, parts and points", FEWER);
pub(crate) const EXPANDED_TERMS: Limit =
    limit(1_000_000, "or more names, numbers and operators from repetitions and parts", FEWER);
pub(crate) const EXPANDED_BYTES: Limit = limit(32 << 20, "or more bytes of text from repetitions and parts", FEWER);
/// What a part costs beside its text, and what a row of `points` does, in nodes.
pub(crate) const NODES_OF_A_PART: usize = 20;
pub(crate) const NODES_OF_A_POINT: usize = 10;
/// Each reading settles the ranges of one more level of parts, at worst.
pub(crate) const READINGS: usize = PART_DEPTH.most + 2;
pub(crate) const XML_NODES: Limit = limit(1_000_000, "or more XML elements and attributes", SMALLER);
pub(crate) const XML_TAG_BYTES: Limit = limit(1 << 16, "bytes in one XML tag", "close the quote that is left open");
pub(crate) const DIGITS: Limit =
    limit(1_000, "digits in a row, in a file with anchors", "17 significant digits are all that count");
