//! What a check looks at, and the questions that it asks. No answer is yes for an unknown value.

use iac_core::{Known, Node};

/// One argument of one instance of an element.
pub(super) struct Subject<'a> {
    node: &'a Node,
    instance: &'a Known,
    pub argument: &'static str,
    pub value: Known,
}

impl<'a> Subject<'a> {
    /// `None` if an override reaches into dynamic blocks, which may then change any argument.
    pub fn new(node: &'a Node, instance: &'a Known, argument: &'static str) -> Option<Self> {
        instance.get("dynamic").is_unset().then(|| Self {
            node,
            instance,
            argument,
            value: instance.get(argument),
        })
    }

    /// Another argument of the instance.
    pub fn get(&self, name: &str) -> Known {
        self.instance.get(name)
    }

    pub fn lacks_all(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.get(name).is_absent())
    }

    /// Whether it starts from a snapshot or from another store, whose settings it inherits.
    pub fn is_copy(&self) -> bool {
        !self.lacks_all(&[
            "global_cluster_identifier",
            "global_replication_group_id",
            "replicate_source_db",
            "replication_source_identifier",
            "restore_to_point_in_time",
            "snapshot_arn",
            "snapshot_id",
            "snapshot_identifier",
        ])
    }

    /// Whether `value` gets its default. An imported object may keep what it has instead.
    pub fn defaults(&self, value: &Known) -> bool {
        value.is_absent() && !self.node.meta_arguments().is_imported
    }

    /// For a switch that is off by default.
    pub fn is_off(&self, switch: &Known) -> bool {
        switch.is_false() || self.defaults(switch)
    }
}

pub(super) trait Questions {
    fn is_true(&self) -> bool;

    fn is_false(&self) -> bool;

    /// Whether it is unset or an empty list, as blocks are when there are none.
    fn is_absent(&self) -> bool;

    /// Whether it is one of `texts`, in any case.
    fn is_one_of(&self, texts: &[&str]) -> bool;

    /// Whether it is a text that passes `test`, or a list that has one.
    fn has_text(&self, test: impl Fn(&str) -> bool) -> bool;

    /// The values at the end of `path`, through single and repeated blocks alike.
    fn all(&self, path: &[&str]) -> Vec<Known>;

    /// The instances of the resource that it refers to, if that has one of `types`.
    fn referent(&self, types: &[&str]) -> Vec<Known>;

    /// Whether it is, or has, an address range that is the whole of IPv4 or IPv6.
    fn has_whole_internet(&self) -> bool {
        self.has_text(|range| range.ends_with("/0"))
    }
}

impl Questions for Known {
    fn is_true(&self) -> bool {
        self.bool() == Some(true)
    }

    fn is_false(&self) -> bool {
        self.bool() == Some(false)
    }

    fn is_absent(&self) -> bool {
        self.items().is_empty()
    }

    fn is_one_of(&self, texts: &[&str]) -> bool {
        self.text()
            .is_some_and(|text| texts.iter().any(|it| it.eq_ignore_ascii_case(&text)))
    }

    fn has_text(&self, test: impl Fn(&str) -> bool) -> bool {
        let items = self.items();
        items.iter().filter_map(Known::text).any(|it| test(&it))
    }

    fn all(&self, path: &[&str]) -> Vec<Known> {
        path.iter().fold(self.items(), |blocks, name| {
            blocks.iter().flat_map(|it| it.get(name).items()).collect()
        })
    }

    fn referent(&self, types: &[&str]) -> Vec<Known> {
        self.resource()
            .filter(|node| node.resource_type().is_some_and(|it| types.contains(&it)))
            .map_or_else(Vec::new, |node| node.known())
    }
}
