//! What the review says and offers, and that the page's own loops read back.

use backoff_planner::internals::forms::{Inputs, link};
use backoff_planner::internals::report::Block;
use backoff_planner::internals::schedule::Plan;

use super::support::{assert_reads_as, exported, only, report, reviews};
use crate::support::{assert_says, longest_waits};

const CODE: &str = "const TOKEN = 'secret';
const BASE_MS = 200;

class Billing {
  async charge_card() {
    for (let attempt = 0; attempt < 4; attempt++) {
      try {
        return await post(TOKEN);
      } catch {
        await sleep(BASE_MS * 2 ** attempt);
      }
    }
  }
}";

#[test]
fn a_review_names_its_function_and_the_lines_of_its_numbers() {
    let review = only(reviews(CODE), CODE);
    assert_eq!(review.title, "Billing.charge_card, line 6: a retry loop");
    assert_eq!(review.answer.headline, "Gives up after 3 s of waiting.");
    assert_says(&review.answer.detail, "It waits 200 ms, 400 ms, 800 ms.");
    let lines: Vec<u32> = review.sources.iter().map(|(line, _)| *line).collect();
    assert_eq!(lines, [2, 6, 10]);
    assert!(review.findings.is_sorted_by_key(|finding| finding.severity));
}

#[test]
fn the_comment_has_the_table_the_findings_and_a_link_with_none_of_the_paste() {
    let comment = only(reviews(CODE), CODE).comment.unwrap();
    for part in [
        "**Billing.charge\\_card, line 6",
        "| 3 | 800 ms |",
        "- **Warning:** Line 10 sleeps after the last attempt",
    ] {
        assert_says(&comment.markdown, part);
    }
    assert_eq!(
        comment.fragment.unwrap(),
        "first=200ms&factor=2&cap=&retries=3&jitter=none&last_sleep=yes"
    );
}

#[test]
fn pasted_text_stays_text_in_the_comment() {
    let code = "def get():\n  for attempt in range(3):\n    r = call()\n    if r.status_code == 200: return r\n    if r.error == '<b>@all [a](http://b)': time.sleep(9)\n    else: time.sleep(1)";
    let comments: Vec<String> = reviews(code)
        .into_iter()
        .map(|review| review.comment.unwrap().markdown)
        .collect();
    assert_says(
        &comments.concat(),
        "\\<b\\>@\u{200B}all \\[a\\](http:\u{200B}//b)",
    );
}

#[test]
fn a_diff_can_be_compared_with_its_old_side() {
    let diff = CODE.lines().map(|line| match line {
        "const BASE_MS = 200;" => "-const BASE_MS = 50;\n+const BASE_MS = 200;\n".into(),
        _ => format!(" {line}\n"),
    });
    let diff = format!("@@ -1,14 +1,14 @@\n{}", diff.collect::<String>());
    let (label, edits) = &only(reviews(&diff), &diff).actions[1];
    let inputs = Inputs::default().with(edits.clone());
    assert_eq!(label, "Compare with the code before the diff");
    assert_eq!(
        longest_waits(&Plan::read(&inputs).unwrap()),
        [0.2, 0.4, 0.8]
    );
    for part in ["b.first=50ms", "view=compare"] {
        assert_says(&link::write(&inputs).unwrap(), part);
    }
}

#[test]
fn a_config_in_a_string_is_found() {
    let code = "channel = open_channel(\"\"\"{\"methodConfig\": [{\"name\": [{}], \"retryPolicy\": {\"maxAttempts\": 4, \"initialBackoff\": \"1s\", \"maxBackoff\": \"9s\", \"backoffMultiplier\": 2, \"retryableStatusCodes\": [\"UNAVAILABLE\"]}}]}\"\"\")";
    let is_grpc = |block: &Block| matches!(block, Block::Offer(answer, ..) if answer.headline.starts_with("gRPC") && answer.detail.contains("3 retries"));
    assert!(report(code.into()).iter().any(is_grpc));
}

#[test]
fn each_exported_loop_reads_back_as_its_policy() {
    let policies = [
        "jitter=none",
        "jitter=full&timeout=5",
        "jitter=equal",
        "jitter=decorrelated",
        "jitter=plus-minus&cap_at=after",
        "jitter=added&cap_at=both",
        "jitter=range&floor=2",
        "growth=linear&step=3",
        "growth=polynomial&retries=unlimited",
        "growth=list&waits=1,5,30&retries=5",
        "immediate=yes&jitter=full",
        "immediate=instead",
        "retries=1",
        "time_limit=100",
        "time_limit=100&on_time_limit=refuse-tie",
        "time_limit=100&on_time_limit=truncate",
        "time_limit=100&on_time_limit=overshoot",
    ];
    for policy in policies {
        for language in ["python", "typescript", "go", "rust"] {
            assert_reads_as(&exported(policy, language), policy);
        }
    }
}
