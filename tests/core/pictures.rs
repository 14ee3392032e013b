//! Charts and reports that leave the page.

use backoff_planner::internals::job::Job;
use backoff_planner::internals::report::picture::Picture;
use backoff_planner::internals::report::{Block, markdown};

use crate::support::{assert_says, report_of};

fn pictures(job: Job, link: &str) -> Vec<Picture> {
    let pictures = report_of(job, link)
        .into_iter()
        .filter_map(|block| match block {
            Block::Chart(chart) => Some(Picture::from(&chart)),
            Block::Lanes(lanes) => Some(Picture::from(&lanes)),
            _ => None,
        });
    pictures.collect()
}

#[test]
fn a_picture_has_its_title_legend_and_axes_within_its_edges() {
    let cases = [
        (
            Job::Fleet,
            "seeds=1",
            &[
                "Offered load and successes · Never recovers",
                "Attempts",
                "Successes",
                "How many a second",
                "Time",
                "2 min",
                "Capacity 300",
                "Outage",
            ][..],
        ),
        (
            Job::Deadline,
            "deadline=30&timeout=2",
            &[
                "Attempts and waits against the deadline",
                "Deadline 30 s",
                "20 s",
            ],
        ),
        (Job::Layers, "attempts=4", &["Layer 3 sends 64 requests"]),
    ];
    for (job, link, words) in cases {
        let picture = pictures(job, link).remove(0);
        let svg = picture.to_svg();
        words
            .iter()
            .for_each(|words| assert_says(&svg, &format!(">{words}</text>")));
        assert!(
            picture
                .texts
                .iter()
                .all(|text| (0.0..picture.width).contains(&text.x)
                    && (0.0..picture.height).contains(&text.y))
        );
        assert!(
            !svg.contains("class=") && !svg.contains("var("),
            "it must need no style sheet"
        );
    }
}

#[test]
fn a_layers_name_stays_text_in_a_picture_and_in_markdown() {
    let link = "layers=2&l1.name=%3Cb%3E%26%7C%01%40me";
    assert_says(
        &pictures(Job::Layers, link)[0].to_svg(),
        ">&lt;b&gt;&amp;|@me sends 9 requests<",
    );
    let text = markdown::report("Layers", &report_of(Job::Layers, link));
    assert_says(&text, "| Only at \\<b\\>\\&\\|");
    assert!(!text.contains("@me"), "{text}");
}

#[test]
fn a_report_in_markdown_has_its_answer_and_its_table() {
    let text = markdown::report("Layers", &report_of(Job::Layers, "attempts=4"));
    assert!(
        text.starts_with(
            "### Layers\n\n**One user action can send 64 requests to the bottom.** That is"
        ),
        "{text}"
    );
    assert_says(
        &text,
        "Worst elapsed |\n| :-- | --: | --: | --: | --: | --: |\n| At every layer | 64 | 2 |",
    );
}
