sources += files('field.c', 'patterns.c', 'plant.c', 'radau.c', 'sequence.c',
                 gsl.found() ? 'driver_gsl.c' : 'driver_none.c')
sources += files('../identify/observer.c','../identify/observer_filter.c','../identify/predict.c','../identify/predict_calibrate.c','../identify/predict_interval.c','../identify/predict_latents.c','../identify/predict_record.c','../identify/predict_state.c','../identify/validate.c','../identify/validate_baselines.c','../identify/validate_horizons.c','../identify/validate_residuals.c','../identify/validate_results.c','../identify/validate_verdict.c')
