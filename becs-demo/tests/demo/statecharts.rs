//! SCXML charts through `becs run --input --dump`, under both executors.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, public_data};

/// What is sent at a tick, if anything, and the active leaves after that tick.
struct Step {
    tick: u64,
    event: Option<String>,
    expected: Vec<String>,
}

/// Where the chart's leaves differ from those expected.
fn mismatches(chart: &str, steps: &[Step]) -> Vec<String> {
    let sandbox = Sandbox::new();
    let line =
        |step: &Step| Some(serde_json::json!({"tick": step.tick, "event": step.event.as_ref()?}).to_string());
    sandbox.write("chart.scxml", chart);
    sandbox.write("log", steps.iter().filter_map(line).collect::<Vec<_>>().join("\n"));

    let mut found = Vec::new();
    for Step { tick, expected, .. } in steps {
        let mut expected = expected.clone();
        expected.sort();
        let hashes = ["--threads 1", "--reference"].map(|engine| {
            let ticks = tick + 1;
            let hash =
                sandbox.hash(&format!("run chart.scxml --input log --dump out --ticks {ticks} {engine}"));
            let mut active = names(&sandbox.json("out")["entities"][0]["active"]);
            active.sort();
            if active != expected {
                found.push(format!("after tick {tick} with {engine}: {active:?}, not {expected:?}"));
            }
            hash
        });
        if hashes[0] != hashes[1] {
            found.push(format!("after tick {tick}: the hashes differ"));
        }
    }
    found
}

fn names(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap()
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_charts_pass() {
    check_published("statecharts", 61);
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_charts_with_data_pass() {
    check_published("statecharts-data", 38);
}

/// These expect a region's transition to itself to leave its `parallel` entered. The standard exits everything below
/// the least common *compound* ancestor (section 3.13), which is what their `legacySemantics` scripts expect.
const AT_ODDS_WITH_THE_STANDARD: [&str; 2] = ["more-parallel/test10.scxml", "more-parallel/test10b.scxml"];

fn check_published(collection: &str, count: usize) {
    let root = public_data(collection);
    let folders = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let files = folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let charts: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "scxml")).collect();
    assert_eq!(charts.len(), count, "the number of charts in `{collection}` of BECS_TEST_DATA");

    let mut failures = Vec::new();
    for chart in charts {
        let script = fs::read(chart.with_extension("json")).unwrap_or_else(|error| {
            panic!("BECS_TEST_DATA lacks the script of {}: {error}", chart.display())
        });
        let script: Value = serde_json::from_slice(&script).unwrap();
        let is_at_odds = AT_ODDS_WITH_THE_STANDARD.iter().any(|name| chart.ends_with(name));
        let script = if is_at_odds { &script["legacySemantics"] } else { &script };
        // The W3C's charts run by themselves to an end, and their delays must have run out.
        let tick = if chart.to_string_lossy().contains("w3c") { 300 } else { 0 };
        let mut steps = vec![Step { tick, event: None, expected: names(&script["initialConfiguration"]) }];
        for step in script["events"].as_array().unwrap() {
            let wait = (step["after"].as_u64().unwrap_or(0) * 60).div_ceil(1000);
            steps.push(Step {
                tick: steps[steps.len() - 1].tick + wait + 1,
                event: Some(step["event"]["name"].as_str().unwrap().to_owned()),
                expected: names(&step["nextConfiguration"]),
            });
        }
        let wrong = mismatches(&fs::read_to_string(&chart).unwrap(), &steps);
        failures.extend(wrong.iter().map(|wrong| format!("{}: {wrong}", chart.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Each step is a tick, an event or "", and the leaves with spaces between.
#[track_caller]
fn check(states: &str, steps: &[(u64, &str, &str)]) {
    let step = |&(tick, event, leaves): &(u64, &str, &str)| Step {
        tick,
        event: Some(event.to_owned()).filter(|event| !event.is_empty()),
        expected: leaves.split(' ').map(String::from).collect(),
    };
    let chart = format!(r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{states}</scxml>"#);
    assert_eq!(mismatches(&chart, &steps.iter().map(step).collect::<Vec<_>>()), [""; 0]);
}

#[test]
fn deep_history_resumes_both_regions_and_has_a_default() {
    let player = r#"
        <state id="off"><transition event="power" target="resume"/></state>
        <state id="on">
            <history id="resume" type="deep"><transition target="loud"/></history>
            <transition event="power" target="off"/>
            <parallel id="deck">
                <state id="motor">
                    <state id="still"><transition event="play" target="turning"/></state><state id="turning"/>
                </state>
                <state id="volume">
                    <state id="quiet"/><state id="loud"><transition event="knob.*" target="quiet"/></state>
                </state>
            </parallel>
        </state>"#;
    let steps = [
        (0, "", "off"),
        (1, "power", "still loud"),
        (2, "play", "turning loud"),
        (3, "knobs", "turning loud"),
        (4, "knob.left", "turning quiet"),
        (5, "power", "off"),
        (6, "power", "turning quiet"),
    ];
    check(player, &steps);
}

#[test]
fn a_parallel_is_done_when_every_region_is() {
    let race = r#"
        <parallel id="race">
            <transition event="done.state.race" target="over"/>
            <state id="left"><state id="l"><transition event="a" target="l_end"/></state><final id="l_end"/></state>
            <state id="right"><state id="r"><transition event="b" target="r_end"/></state><final id="r_end"/></state>
        </parallel>
        <final id="over"/>"#;
    check(race, &[(0, "", "l r"), (1, "b", "l r_end"), (2, "b", "l r_end"), (3, "a", "over")]);
}

#[test]
fn raised_events_come_before_sent_ones_and_delays_are_kept() {
    let kettle = r#"
        <state id="cold">
            <onentry><send event="sent"/><raise event="raised"/><send event="boil" delay="500ms"/></onentry>
            <transition event="sent" target="wrong"/><transition event="raised" target="warm"/>
        </state>
        <state id="warm"><transition event="sent" target="hot"/></state>
        <state id="hot"><transition event="boil" target="boiling"/></state>
        <state id="boiling"/><state id="wrong"/>"#;
    check(kettle, &[(0, "", "warm"), (1, "", "hot"), (29, "", "hot"), (30, "", "boiling")]);
}

#[test]
fn only_an_external_transition_exits_its_source() {
    let door = r#"
        <state id="room">
            <onexit><raise event="left"/></onexit>
            <transition event="inner" type="internal" target="b"/><transition event="outer" target="a"/>
            <transition event="left" cond="In('a')" target="hall"/><transition event="left" target="wrong"/>
            <state id="a"/><state id="b"/>
        </state>
        <state id="hall"/><state id="wrong"/>"#;
    check(door, &[(0, "", "a"), (1, "inner", "b"), (2, "outer", "hall")]);
}

#[test]
fn variables_are_doubles_bools_and_strings() {
    let till = r#"
        <datamodel>
            <data id="total" expr="16777216"/><data id="half" expr="total / 2 - -1"/>
            <data id="mode" expr="'cash'"/><data id="wasOpen" expr="false"/>
        </datamodel>
        <state id="open">
            <transition event="coin"><assign location="total" expr="total + 1"/><assign location="wasOpen" expr="In('open')"/></transition>
            <transition event="card"><assign location="mode" expr="total % 2 ? 'odd' : ''"/></transition>
            <transition cond="wasOpen &amp;&amp; total === 16777217 &amp;&amp; half == 8388609 &amp;&amp; mode != 'cash'" target="shut"/>
        </state>
        <state id="shut"><transition cond="!(total - total || !mode) &amp;&amp; !In('open')" event="go" target="home"/></state>
        <state id="home"/>"#;
    check(till, &[(0, "", "open"), (1, "coin", "open"), (2, "card", "shut"), (3, "go", "home")]);
}

#[test]
fn the_first_true_branch_runs_and_initial_content_comes_after_onentry() {
    let chart = r#"
        <datamodel><data id="n" expr="1"/></datamodel>
        <state id="outer">
            <onentry><assign location="n" expr="n * 2"/></onentry>
            <initial><transition target="inner"><assign location="n" expr="n + 1"/></transition></initial>
            <state id="inner"><onentry>
                <if cond="n == 4"><raise event="wrong"/><elseif cond="n == 3"/><raise event="right"/>
                <elseif cond="true"/><raise event="wrong"/><else/><raise event="wrong"/></if>
            </onentry></state>
            <transition event="right" target="pass"/>
        </state>
        <state id="pass"><transition event="wrong" target="fail"/></state><state id="fail"/>"#;
    check(chart, &[(0, "", "pass")]);
}

#[test]
fn a_cancelled_send_never_arrives_and_the_others_come_soonest_first() {
    let chart = r#"
        <state id="a">
            <onentry>
                <send id="alarm" event="ring" delayexpr="'0.001m'"/><send event="late" delay="15ms"/><send event="early" delay="5ms"/>
            </onentry>
            <transition event="early" target="b"/>
        </state>
        <state id="b"><transition event="late" target="c"><cancel sendid="alarm"/></transition></state>
        <state id="c"><transition event="ring" target="a"/></state>"#;
    check(chart, &[(0, "", "a"), (1, "", "c"), (4, "", "c"), (20, "", "c")]);
}

#[test]
fn a_done_event_outlives_its_state() {
    let chart = r#"
        <state id="top">
            <transition event="done.state.a" target="pass"/>
            <state id="a"><transition cond="In('end')" target="b"/><final id="end"/></state><state id="b"/>
        </state>
        <state id="pass"/>"#;
    check(chart, &[(0, "", "pass")]);
}
