sources += files('candidate_grow.c', 'candidate_judge.c', 'candidate_latent.c', 'candidate_plan.c',
                 'candidate_restrict.c', 'candidate_scales.c', 'candidate_start.c',
                 'candidate_train.c', 'contest.c', 'contest_award.c', 'contest_rank.c',
                 'contest_run.c', 'delays.c', 'fit.c', 'lagged.c', 'realise.c', 'recipes.c',
                 'recipes_menu.c', 'study.c', 'study_grid.c')
sources += files('observer.c', 'observer_filter.c', 'predict.c', 'predict_batch.c',
                 'predict_calibrate.c', 'predict_interval.c', 'predict_latents.c',
                 'predict_record.c', 'predict_state.c', 'validate.c', 'validate_baselines.c',
                 'validate_horizons.c', 'validate_residuals.c', 'validate_results.c',
                 'validate_verdict.c')
