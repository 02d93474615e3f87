sources += files('candidate_latent.c', 'candidate_start.c', 'candidate_train.c', 'contest.c',
                 'contest_award.c', 'contest_run.c', 'delays.c', 'fit.c', 'lagged.c', 'realise.c',
                 'recipes.c', 'study.c', 'study_grid.c')
