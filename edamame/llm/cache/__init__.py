"""Keep the models' replies, so that a question is paid for once and a run can be repeated."""
