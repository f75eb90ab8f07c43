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
            enter: [emit(event: "creak"), emit(event: "slam", after: 0.25)],
            exit: [emit(event: "creak", after: 1e-6)],
            on: [(event: ["push", "pull"], when: in_state("shut"), to: "open.wide")],
            states: [
                (name: "open.wide", on: [(event: "*", to: "shut", reenter: true)]),
                (name: "shut", on: [(to: "gone", reenter: true)]),
                (name: "last", history: deep, initial: "shut"),
            ]),
            (name: "gone", final: true)]"#,
    );
    assert_eq!(scene.events, Names::from_iter(["creak", "slam", "push", "pull"]));
    assert_eq!(Data::of(&scene.entities).unwrap().to_ron(), r#"[(name: "chart", maps: "chart")]"#);
    assert_eq!(scene.events[3].span.location().unwrap().to_string(), "c.scxml:7:39");
}

#[test]
fn only_states_that_scxml_finishes_are_heard() {
    let scene = chart(
        r#"<parallel id="p">
            <transition event="done.state.p"/><transition event="e done.state.a"/><transition event="*"/>
            <state id="a"><final id="end"/></state><state id="leaf"/>
        </parallel>"#,
    );
    assert_states(
        &scene.unwrap(),
        r#"[(name: "p", on: [(event: "e"), (done: "a"), (event: "*"), (done: "a")],
            parallel: [(name: "a", states: [(name: "end", final: true)]), (name: "leaf")])]"#,
    );
}

#[test]
fn what_cannot_be_honoured_is_named_with_its_place() {
    let deep = "<state>".repeat(10_000) + &"</state>".repeat(10_000);
    let cases = [
        ("<datamodel/>", "2:1: <datamodel> is not supported: charts run without scripts or a data model"),
        ("<state><invoke/></state>", "2:8: <invoke> is not supported in <state>"),
        ("<state><onexit><ed:beep/></onexit></state>", "2:16: <beep> is not supported in <onexit>"),
        ("<onentry><send eventexpr='e'/></onentry>", "2:16: <send> does not support `eventexpr`"),
        (
            "<onentry><send delay='-1s'/></onentry>",
            "2:23: <send> needs a delay like `2s` or `500ms`, not `-1s`",
        ),
        ("<transition cond='x'/>", "2:19: <transition> supports only `In('state')` as its cond, not `x`"),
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
