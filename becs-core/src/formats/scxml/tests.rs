use super::*;
use crate::base::error::ErrorKind;
use crate::data::Data;

fn chart(body: &str) -> Result<Scene, Error> {
    let namespaces = r#"xmlns="http://www.w3.org/2005/07/scxml" xmlns:ed="urn:editor""#;
    import("c.scxml", &format!("<scxml {namespaces}>\n{body}</scxml>"), &Limits::default())
}

fn assert_states(scene: &Scene, states: &str) {
    let expected = Node { states: Data::from_ron(states).unwrap().parse().unwrap(), ..Node::default() };
    assert_eq!(scene.maps.get("chart"), Some(&expected));
}

#[test]
fn a_chart_becomes_one_map_on_one_entity() {
    let scene = chart(
        r#"<state id="door" ed:x="4"><ed:layout/>
            <history id="last" type="deep"><transition target="shut"/></history>
            <initial><transition target="open.wide"/></initial>
            <onentry><log expr="1"/><raise event=" creak "/><send event="slam" delay="2.5e2ms "/></onentry>
            <onexit><send event="creak"/></onexit>
            <transition event="push.* pull." cond="In('shut')" target="open.wide" type="internal"/>
            <state id="open.wide"><transition event="*" target="shut"/></state>
            <state id="shut"><transition target="gone"/></state>
        </state>
        <final id="gone"/>"#,
    )
    .unwrap();
    assert_states(
        &scene,
        r#"[(name: "door", initial: "open.wide",
            enter: [emit(event: "creak"), {"becs::schedule": (event: "slam", after: 0.25)}],
            exit: [{"becs::schedule": (event: "creak", after: 0.0)}],
            on: [(event: ["push", "pull"], when: in_state("shut"), to: "open.wide")],
            states: [
                (name: "open.wide", on: [(event: "*", to: "shut", reenter: true)]),
                (name: "shut", on: [(to: "gone", reenter: true, eager: true)]),
                (name: "last", history: deep, initial: "shut"),
            ]),
            (name: "gone", final: true)]"#,
    );
    assert_eq!(scene.events, Names::from_iter(["creak", "slam", "pull", "push"]));
    assert_eq!(Data::of(&scene.entities).unwrap().to_ron(), r#"[(name: "chart", maps: "chart")]"#);
    assert_eq!(scene.events[2].span.location().unwrap().to_string(), "c.scxml:7:39");
}

#[test]
fn only_the_done_events_that_are_heard_are_raised() {
    let scene = chart(
        r#"<parallel id="p">
            <transition event="done.state.p done.state.a"/>
            <state id="a"><final id="end"/></state><state id="b"><final/></state>
        </parallel>"#,
    );
    let both = r#"{"becs::if": (when: all([any([in_state("end")]), any([in_state("final@6")])]), then: [emit(event: "done.state.p")], else: [])}"#;
    assert_states(
        &scene.unwrap(),
        &format!(
            r#"[(name: "p", on: [(event: ["done.state.p", "done.state.a"])], parallel: [
            (name: "a", states: [(name: "end", final: true, enter: [emit(event: "done.state.a"), {both}])]),
            (name: "b", states: [(name: "final@6", final: true, enter: [{both}])]),
        ])]"#
        ),
    );
}

#[test]
fn scripts_beyond_numbers_bools_and_strings_are_refused_by_name() {
    let cases = [
        ("Math.abs(n)", 0, "unknown variable `Math.abs`"),
        ("n > _event.data", 4, "unknown variable `_event.data`"),
        ("n++", 1, "`++` is not supported here"),
        ("--n", 0, "`--` is not supported; use <assign>"),
        ("n = 1", 2, "`=` is not supported here"),
        ("n[0]", 1, "`[` is not supported here"),
        ("n(1)", 1, "`(` is not supported here"),
        ("n == 010", 5, "`010` is not supported here"),
        ("n == s", 5, "`==` here needs a number, not a string"),
        ("s + 1", 0, "`+` here needs a number, not a string"),
        ("(n || 1) > 2", 0, "`&&` and `||` give a value only if they join bools"),
        ("In('a') == true", 0, "`In` can be joined only with `&&`, `||` and `!`"),
        ("n *", 3, "the expression ends too soon"),
        (&"(".repeat(200), 100, "operations are nested more than 100 deep"),
    ];
    for (script, offset, cause) in cases {
        let model = r#"<datamodel><data id="n" expr="1"/><data id="s" expr="'a'"/></datamodel>"#;
        let error = chart(&format!("{model}<state id='a'/>\n<transition cond=\"{script}\"/>"))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(&format!("c.scxml:3:{}: {cause}", 19 + offset)), "{script}: {error}");
    }
}

#[test]
fn what_cannot_be_honoured_is_named_with_its_place() {
    let deep = "<state>".repeat(10_000) + &"</state>".repeat(10_000);
    let cases = [
        ("<script/>", "2:1: <script> is not supported: a chart has no statements, lists or event data"),
        ("<datamodel><data id='x' src='y'/></datamodel>", "2:25: <data> does not support `src`"),
        (
            "<datamodel><data id='x' expr='1'/></datamodel><onentry><assign location='x' expr='true'/></onentry>",
            "2:83: `x` holds a number, and cannot become a bool",
        ),
        ("<state><invoke/></state>", "2:8: <invoke> is not supported in <state>"),
        ("<state><onexit><ed:beep/></onexit></state>", "2:16: <beep> is not supported in <onexit>"),
        ("<onentry><send eventexpr='e'/></onentry>", "2:16: <send> does not support `eventexpr`"),
        (
            "<onentry><send delay='-1s'/></onentry>",
            "2:23: <send> needs a delay like `2s` or `500ms`, not `-1s`",
        ),
        ("<state id='a'/><state id='a'/>", "2:27: the id `a` is used twice"),
        (
            "<state id='idle'/><transition event='done.state.idel'/>",
            "2:38: unknown state `idel`; did you mean `idle`?",
        ),
        ("<state>", "2:8: expected 'state' tag, not 'scxml'"),
        ("", "1:1: <scxml> has no states"),
        (&deep, "2:218: <state> is nested more than 32 deep (the limit `nesting`)"),
    ];
    for (body, expected) in cases {
        assert_eq!(
            chart(body).unwrap_err().to_string().lines().next().unwrap(),
            format!("c.scxml:{expected}")
        );
    }
}

#[test]
fn a_chart_past_a_limit_gives_an_error_of_that_kind() {
    let kind = |body: String| chart(&body).unwrap_err().kind();
    assert_eq!(kind("<state>".repeat(32) + &"</state>".repeat(32)), ErrorKind::Limit(Limit::Nesting));
    assert_eq!(kind("<state/>".repeat(4096)), ErrorKind::Limit(Limit::NodesPerMap));
}
