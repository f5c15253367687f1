"""Naval combat: timed, numbered posts, with the bot keeping the chart and a person judging realism."""
