<abi-corpus version='2.1' soname='libuni.so.0'>
  <elf-function-symbols>
    <elf-symbol name='uni_adapter_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_adapter_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_adapter_model' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_adapter_restart' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_adapter_set_forgetting' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_adapter_update' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analyse' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analyse_system' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_dead_time' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_dt' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_first_order' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_free' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_frequencies' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_frequency_response' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_gain' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_has_band' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_input' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_input_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_is_steady' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_matrix' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_mode' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_notices' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_output' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_output_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_poles' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_simulate_step' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_stability' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_state_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_static_curve' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_step_response' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_times' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_analysis_zeros' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assess' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assess_held_out' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_break_even' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_figure' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_free' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_free_run_steps' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_is_met' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_left_out' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_point' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_assessment_relative_tolerance' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_batch_solver_substep' version='UNI_PRIVATE_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_compare_with_euler' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_adapter' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_explain' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_horizon' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_iterations' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_latest_plan' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_reset' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_disturbance' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_filter' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_input_limits' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_input_price' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_input_weight' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_max_iterations' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_measured' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_move_weight' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_noise' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_output_limits' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_output_weight' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_rate_limits' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_reference' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_setpoint' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_state' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_state_limits' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_terminal_cost' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_terminal_weight' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_tolerance' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_set_zone' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_state' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_controller_step' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_add_derivatives' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_add_patterns' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_add_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_add_stamped_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_continue_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_from_system' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_run_count' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_run_values' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_set_clock' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_set_input_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_set_output_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_data_set_unused_step' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_gsl_jacobian' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_jacobian' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_outside' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_rhs' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_derivative_set_inputs' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimate_constants' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimate_remainder' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_bound' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_correlation' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_first_state' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_free' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_free_direction' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_get_figure' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_is_determined' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_name' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_notices' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_remainder' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_rmse' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_run_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_standard_error' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_state_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_state_name' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_to_equations' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_estimates_value' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_family_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_fault_name' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_first_order_step' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_fit' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_forecaster_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_evaluations' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_from_system' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_set_breaks' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_set_feedback' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_set_inputs' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_set_max_step' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_set_tolerance' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_stamps_done' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_integrator_steps' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_last_error' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_learn' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_member_family' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_member_has_bypass' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_member_method' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_member_parameter_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_member_property' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_member_size' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_method_class_of' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_method_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_absolute_tolerance' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_backward' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_bind_custom' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_bind_known_part' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_bind_system' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_check_step' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_classical_method' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_clock' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_conserved_sum' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_copy' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_describe' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_dt' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_falls_back' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_family' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_fault' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_figure' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_find_latent_gains' version='UNI_PRIVATE_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_from_estimates' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_from_system' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_from_text' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_get_parameters' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_hold' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_input_count' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_input_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_input_range' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_interval' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_is_usable' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_keeps_positive' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_learning_curve' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_least_warmup' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_load' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_local_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_local_is_logarithmic' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_local_is_single' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_local_size' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_member_count' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_method' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_notice_channel' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_notice_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_notice_kind' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_notice_text' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_notice_values' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_notices' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_order' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_output_count' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_output_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_output_range' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_output_turn' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_parameter_count' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_plan_steps' version='UNI_PRIVATE_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_relative_tolerance' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_representative' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_save' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_set_parameters' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_state_count' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_stop_reason' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_takes_uneven_steps' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_time_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_to_text' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_unused_step' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_with_integrator' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_model_with_outputs' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_notice_kind_name' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_covariance' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_forecast' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_outputs' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_reset' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_set_drift' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_set_noise' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_set_state' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_state' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_update' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_update_held' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_observer_warm_up' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_option_name' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_option_word' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_absolute_tolerance' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_activation' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_ahead' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_approach' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_bypass' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_closed_loop' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_convolution' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_custom' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_dead_time' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_degree' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_effort' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_error_lags' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_fallback' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_family' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_feedthrough' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_forward_only' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_hidden' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_hold' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_horizon' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_input_lags' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_known_part' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_known_state' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_known_system' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_max_iterations' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_members' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_membership' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_method' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_optimiser' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_order' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_output_kind' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_output_lags' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_patterns' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_penalty' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_period' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_progress' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_reduction' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_sampling' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_screening' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_seed' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_states' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_step_range' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_svr' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_tableau' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_target_mse' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_threads' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_time_limit' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_options_set_tolerance' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_pid_create' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_pid_free' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_pid_step' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_pid_tuning' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_plant_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_plant_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_plant_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_plant_step' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_lower' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_outputs' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_outside' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_rows' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_set_ahead' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_set_beyond' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_set_level' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_set_warmup' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_times' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_predictor_upper' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_scheme_states' version='UNI_PRIVATE_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_set_message' version='UNI_PRIVATE_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_simulate' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_covariance' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_iterations' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_set_fixed' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_set_jacobian' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_set_max_iterations' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_set_progress' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_set_tolerance' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_solve' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_stop_reason' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_solver_sum_of_squares' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stamps_even_out' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stamps_spacing' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_correct' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_output' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_output_jacobian' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_run' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_run_batch' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_run_from_state' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_run_paths' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_run_stamped' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_set_feedback' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_set_threads' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_start' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_step' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_step_jacobian' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stepper_steps_done' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_stop_name' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_constant' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_create' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_create_batched' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_create_driven' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_delay' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_evaluate' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_from_model' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_from_text' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_input' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_input_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_load' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_output' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_parameter' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_input' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_jacobian' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_name' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_parameter' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_span' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_start' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_state' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_set_time' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_span' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_sparsity' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_start' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_state' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_state_count' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_substeps' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_time' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_system_with_constants' version='UNI_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_text_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_train' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validate' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_ahead' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_autocorrelation' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_correlation_bound' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_coverage' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_cross_correlation' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_free' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_has_skill' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_horizon_rmse' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_horizons' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_independence' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_outside_share' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_score' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_verdict' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_validation_whiteness' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_version' version='UNI_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../lib/analyse/analysis.c' language='LANG_C11'>
    <typedef-decl name='uni_analysis' type-id='56327558' id='3c0f6819'/>
    <pointer-type-def type-id='3c0f6819' size-in-bits='64' id='acad095e'/>
    <pointer-type-def type-id='acad095e' size-in-bits='64' id='4865e19c'/>
    <function-decl name='uni_analyse' mangled-name='uni_analyse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analyse@@UNI_0.2'>
      <parameter type-id='4865e19c' name='analysis'/>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='13956559' name='names'/>
      <parameter type-id='a6370261' name='values'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analyse_system' mangled-name='uni_analyse_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analyse_system@@UNI_0.2'>
      <parameter type-id='4865e19c' name='analysis'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='13956559' name='names'/>
      <parameter type-id='a6370261' name='values'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_free' mangled-name='uni_analysis_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_free@@UNI_0.2'>
      <parameter type-id='acad095e' name='analysis'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='uni_analysis' is-struct='yes' visibility='default' is-declaration-only='yes' id='56327558'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/analyse/analysis_curves.c' language='LANG_C11'>
    <enum-decl name='uni_band' id='f3b7ecc4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_BAND_MODEL' value='0'/>
      <enumerator name='UNI_BAND_LOWER' value='1'/>
      <enumerator name='UNI_BAND_UPPER' value='2'/>
    </enum-decl>
    <typedef-decl name='uni_band' type-id='f3b7ecc4' id='4b737538'/>
    <qualified-type-def type-id='3c0f6819' const='yes' id='21a80249'/>
    <pointer-type-def type-id='21a80249' size-in-bits='64' id='5e7bc1d9'/>
    <function-decl name='uni_analysis_step_response' mangled-name='uni_analysis_step_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_step_response@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='4b737538' name='band'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='7408d286' name='response'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_frequency_response' mangled-name='uni_analysis_frequency_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_frequency_response@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='4b737538' name='band'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='frequencies'/>
      <parameter type-id='7408d286' name='gain'/>
      <parameter type-id='7408d286' name='phase'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_simulate_step' mangled-name='uni_analysis_simulate_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_simulate_step@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='7408d286' name='y'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_static_curve' mangled-name='uni_analysis_static_curve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_static_curve@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='4b737538' name='band'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='values'/>
      <parameter type-id='7408d286' name='y'/>
      <parameter type-id='cf536864' name='unstable'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/analyse/analysis_results.c' language='LANG_C11'>
    <enum-decl name='uni_matrix' id='b3fd4d46'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_MATRIX_A' value='0'/>
      <enumerator name='UNI_MATRIX_B' value='1'/>
      <enumerator name='UNI_MATRIX_C' value='2'/>
      <enumerator name='UNI_MATRIX_D' value='3'/>
      <enumerator name='UNI_MATRIX_INPUT_DELAY' value='4'/>
    </enum-decl>
    <enum-decl name='uni_stability' id='5818d67a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_STABILITY_STABLE' value='0'/>
      <enumerator name='UNI_STABILITY_INTEGRATING' value='1'/>
      <enumerator name='UNI_STABILITY_UNDAMPED' value='2'/>
      <enumerator name='UNI_STABILITY_UNSTABLE' value='3'/>
    </enum-decl>
    <typedef-decl name='uni_matrix' type-id='b3fd4d46' id='13eb2a2a'/>
    <typedef-decl name='uni_stability' type-id='5818d67a' id='0f7b21de'/>
    <function-decl name='uni_analysis_output_count' mangled-name='uni_analysis_output_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_output_count@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_analysis_input_count' mangled-name='uni_analysis_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_input_count@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_analysis_output' mangled-name='uni_analysis_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_output@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='value'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_analysis_input' mangled-name='uni_analysis_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_input@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='value'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_analysis_is_steady' mangled-name='uni_analysis_is_steady' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_is_steady@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_analysis_stability' mangled-name='uni_analysis_stability' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_stability@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='0f7b21de'/>
    </function-decl>
    <function-decl name='uni_analysis_notices' mangled-name='uni_analysis_notices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_notices@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_analysis_has_band' mangled-name='uni_analysis_has_band' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_has_band@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_analysis_gain' mangled-name='uni_analysis_gain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_gain@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='4b737538' name='band'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='b59d7dce' name='input'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_analysis_dead_time' mangled-name='uni_analysis_dead_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_dead_time@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='input'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_analysis_poles' mangled-name='uni_analysis_poles' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_poles@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_analysis_times' mangled-name='uni_analysis_times' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_times@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_analysis_frequencies' mangled-name='uni_analysis_frequencies' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_frequencies@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_analysis_mode' mangled-name='uni_analysis_mode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_mode@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='time_constant'/>
      <parameter type-id='7408d286' name='frequency'/>
      <parameter type-id='7408d286' name='damping'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_zeros' mangled-name='uni_analysis_zeros' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_zeros@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='output_count'/>
      <parameter type-id='ee21e71c' name='outputs'/>
      <parameter type-id='b59d7dce' name='input_count'/>
      <parameter type-id='ee21e71c' name='inputs'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='7408d286' name='zeros'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_first_order' mangled-name='uni_analysis_first_order' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_first_order@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='7408d286' name='figures'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_analysis_matrix' mangled-name='uni_analysis_matrix' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_matrix@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <parameter type-id='13eb2a2a' name='matrix'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_analysis_state_count' mangled-name='uni_analysis_state_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_state_count@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_analysis_dt' mangled-name='uni_analysis_dt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_analysis_dt@@UNI_0.2'>
      <parameter type-id='5e7bc1d9' name='analysis'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/analyse/first_order.c' language='LANG_C11'>
    <function-decl name='uni_first_order_step' mangled-name='uni_first_order_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_first_order_step@@UNI_0.2'>
      <parameter type-id='a6370261' name='figures'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/analyse/results.c' language='LANG_C11'>
    <enum-decl name='uni_forecaster' id='33d8f54d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_FORECASTER_MODEL' value='0'/>
      <enumerator name='UNI_FORECASTER_PERSISTENCE' value='1'/>
      <enumerator name='UNI_FORECASTER_SEASONAL' value='2'/>
      <enumerator name='UNI_FORECASTER_LINEAR' value='3'/>
    </enum-decl>
    <enum-decl name='uni_measure' id='573143b9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_MEASURE_RMSE' value='0'/>
      <enumerator name='UNI_MEASURE_FIT_PERCENT' value='1'/>
      <enumerator name='UNI_MEASURE_NASH_SUTCLIFFE' value='2'/>
    </enum-decl>
    <enum-decl name='uni_reach' id='644ee342'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_REACH_ONE_STEP' value='0'/>
      <enumerator name='UNI_REACH_AHEAD' value='1'/>
      <enumerator name='UNI_REACH_FREE_RUN' value='2'/>
    </enum-decl>
    <typedef-decl name='uni_forecaster' type-id='33d8f54d' id='c62c0259'/>
    <typedef-decl name='uni_measure' type-id='573143b9' id='aad30d25'/>
    <typedef-decl name='uni_reach' type-id='644ee342' id='904f5596'/>
    <typedef-decl name='uni_validation' type-id='73986a79' id='65018ea8'/>
    <qualified-type-def type-id='65018ea8' const='yes' id='3b8af6f8'/>
    <pointer-type-def type-id='3b8af6f8' size-in-bits='64' id='8dc28c96'/>
    <pointer-type-def type-id='65018ea8' size-in-bits='64' id='f50c8ba1'/>
    <function-decl name='uni_forecaster_name' mangled-name='uni_forecaster_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_forecaster_name@@UNI_0.1'>
      <parameter type-id='c62c0259' name='forecaster'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_validation_free' mangled-name='uni_validation_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_free@@UNI_0.1'>
      <parameter type-id='f50c8ba1' name='validation'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_validation_score' mangled-name='uni_validation_score' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_score@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='c62c0259' name='forecaster'/>
      <parameter type-id='904f5596' name='reach'/>
      <parameter type-id='aad30d25' name='measure'/>
      <parameter type-id='b59d7dce' name='output'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_ahead' mangled-name='uni_validation_ahead' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_ahead@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_validation_horizons' mangled-name='uni_validation_horizons' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_horizons@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='ee21e71c'/>
    </function-decl>
    <function-decl name='uni_validation_horizon_rmse' mangled-name='uni_validation_horizon_rmse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_horizon_rmse@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='c62c0259' name='forecaster'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='b59d7dce' name='output'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_autocorrelation' mangled-name='uni_validation_autocorrelation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_autocorrelation@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='78c01427' name='lags'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_validation_cross_correlation' mangled-name='uni_validation_cross_correlation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_cross_correlation@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='78c01427' name='lags'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_validation_correlation_bound' mangled-name='uni_validation_correlation_bound' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_correlation_bound@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='b59d7dce' name='output'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_whiteness' mangled-name='uni_validation_whiteness' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_whiteness@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='b59d7dce' name='output'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_independence' mangled-name='uni_validation_independence' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_independence@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='b59d7dce' name='input'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_outside_share' mangled-name='uni_validation_outside_share' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_outside_share@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_coverage' mangled-name='uni_validation_coverage' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_coverage@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_validation_has_skill' mangled-name='uni_validation_has_skill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_has_skill@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_validation_verdict' mangled-name='uni_validation_verdict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validation_verdict@@UNI_0.1'>
      <parameter type-id='8dc28c96' name='validation'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <class-decl name='uni_validation' is-struct='yes' visibility='default' is-declaration-only='yes' id='73986a79'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/analyse/step_errors_results.c' language='LANG_C11'>
    <enum-decl name='uni_assessed' id='05909bb0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_ASSESSED_MODEL' value='0'/>
      <enumerator name='UNI_ASSESSED_CLASSICAL' value='1'/>
      <enumerator name='UNI_ASSESSED_EULER' value='2'/>
    </enum-decl>
    <enum-decl name='uni_step_figure' id='6fe9f8a6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_STEP_RMS_ERROR' value='0'/>
      <enumerator name='UNI_STEP_MEDIAN_ERROR' value='1'/>
      <enumerator name='UNI_STEP_THOUSANDTH_ERROR' value='2'/>
      <enumerator name='UNI_STEP_WORST_ERROR' value='3'/>
      <enumerator name='UNI_STEP_FREE_RUN_ERROR' value='4'/>
      <enumerator name='UNI_STEP_OUTSIDE_SHARE' value='5'/>
      <enumerator name='UNI_STEP_NEGATIVE_VALUES' value='6'/>
      <enumerator name='UNI_STEP_SUM_CHANGE' value='7'/>
      <enumerator name='UNI_STEP_SECONDS' value='8'/>
    </enum-decl>
    <typedef-decl name='uni_assessed' type-id='05909bb0' id='e456f6ac'/>
    <typedef-decl name='uni_assessment' type-id='8a3814a0' id='cfcc99ad'/>
    <typedef-decl name='uni_step_figure' type-id='6fe9f8a6' id='e991678a'/>
    <qualified-type-def type-id='cfcc99ad' const='yes' id='1486555d'/>
    <pointer-type-def type-id='1486555d' size-in-bits='64' id='c6788a55'/>
    <pointer-type-def type-id='cfcc99ad' size-in-bits='64' id='f9ddc206'/>
    <class-decl name='uni_assessment' is-struct='yes' visibility='default' is-declaration-only='yes' id='8a3814a0'/>
    <function-decl name='uni_assessment_free' mangled-name='uni_assessment_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_free@@UNI_0.2'>
      <parameter type-id='f9ddc206' name='assessment'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_assessment_figure' mangled-name='uni_assessment_figure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_figure@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <parameter type-id='e456f6ac' name='of'/>
      <parameter type-id='e991678a' name='figure'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_assessment_count' mangled-name='uni_assessment_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_count@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_assessment_left_out' mangled-name='uni_assessment_left_out' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_left_out@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_assessment_free_run_steps' mangled-name='uni_assessment_free_run_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_free_run_steps@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_assessment_relative_tolerance' mangled-name='uni_assessment_relative_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_relative_tolerance@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_assessment_is_met' mangled-name='uni_assessment_is_met' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_is_met@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_assessment_break_even' mangled-name='uni_assessment_break_even' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_break_even@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_assessment_point' mangled-name='uni_assessment_point' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assessment_point@@UNI_0.2'>
      <parameter type-id='c6788a55' name='assessment'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7292109c' name='single'/>
      <parameter type-id='7408d286' name='error'/>
      <parameter type-id='7408d286' name='seconds'/>
      <return type-id='0d4e3abe'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/analyse/validate.c' language='LANG_C11'>
    <pointer-type-def type-id='f50c8ba1' size-in-bits='64' id='4dbfabd1'/>
    <function-decl name='uni_validate' mangled-name='uni_validate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_validate@@UNI_0.1'>
      <parameter type-id='4dbfabd1' name='validation'/>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='b59d7dce' name='warmup'/>
      <parameter type-id='b59d7dce' name='ahead'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/approx/custom/custom.c' language='LANG_C11'>
    <class-decl name='uni_custom' size-in-bits='448' is-struct='yes' visibility='default' id='a51269e1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='measure' type-id='e0e48819' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='start' type-id='1924ab0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='features' type-id='705d33b8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='derivatives' type-id='7ddd28cb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='uni_custom_shape' size-in-bits='192' is-struct='yes' visibility='default' id='199093d7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='inputs' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='features' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameters' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='uni_custom' type-id='a51269e1' id='cf62f044'/>
    <typedef-decl name='uni_custom_shape' type-id='199093d7' id='f91343b2'/>
    <qualified-type-def type-id='cf62f044' const='yes' id='8426a674'/>
    <pointer-type-def type-id='8426a674' size-in-bits='64' id='66d7e5fa'/>
    <qualified-type-def type-id='f91343b2' const='yes' id='0d6d3042'/>
    <pointer-type-def type-id='0d6d3042' size-in-bits='64' id='8ae333b8'/>
    <pointer-type-def type-id='b69632e1' size-in-bits='64' id='1924ab0d'/>
    <pointer-type-def type-id='db4ce005' size-in-bits='64' id='e0e48819'/>
    <pointer-type-def type-id='f91343b2' size-in-bits='64' id='dad7a08f'/>
    <pointer-type-def type-id='21374c4f' size-in-bits='64' id='7ddd28cb'/>
    <pointer-type-def type-id='e3b679d6' size-in-bits='64' id='705d33b8'/>
    <function-decl name='uni_options_set_custom' mangled-name='uni_options_set_custom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_custom@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='66d7e5fa' name='custom'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-type size-in-bits='64' id='b69632e1'>
      <parameter type-id='8ae333b8'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='db4ce005'>
      <parameter type-id='dad7a08f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='21374c4f'>
      <parameter type-id='8ae333b8'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e3b679d6'>
      <parameter type-id='8ae333b8'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='32447250'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='4ba2eff6'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/names.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <enum-decl name='uni_family' id='b9a38c23'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_FAMILY_AUTO' value='0'/>
      <enumerator name='UNI_FAMILY_MLP' value='1'/>
      <enumerator name='UNI_FAMILY_RBF' value='2'/>
      <enumerator name='UNI_FAMILY_WAVELET' value='3'/>
      <enumerator name='UNI_FAMILY_FUZZY' value='4'/>
      <enumerator name='UNI_FAMILY_SVR' value='5'/>
      <enumerator name='UNI_FAMILY_POLYNOMIAL' value='6'/>
      <enumerator name='UNI_FAMILY_LINEAR' value='7'/>
      <enumerator name='UNI_FAMILY_CUSTOM' value='8'/>
      <enumerator name='UNI_FAMILY_PARACONSISTENT' value='9'/>
    </enum-decl>
    <enum-decl name='uni_method' id='7f32fa72'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_METHOD_AUTO' value='0'/>
      <enumerator name='UNI_METHOD_MEAN' value='1'/>
      <enumerator name='UNI_METHOD_NARMAX' value='2'/>
      <enumerator name='UNI_METHOD_EULER' value='3'/>
      <enumerator name='UNI_METHOD_MIDPOINT' value='4'/>
      <enumerator name='UNI_METHOD_HEUN3' value='5'/>
      <enumerator name='UNI_METHOD_KUTTA3' value='6'/>
      <enumerator name='UNI_METHOD_RK4' value='7'/>
      <enumerator name='UNI_METHOD_RK45' value='8'/>
      <enumerator name='UNI_METHOD_TABLEAU' value='9'/>
      <enumerator name='UNI_METHOD_AB1' value='10'/>
      <enumerator name='UNI_METHOD_AB2' value='11'/>
      <enumerator name='UNI_METHOD_AB3' value='12'/>
      <enumerator name='UNI_METHOD_AB4' value='13'/>
      <enumerator name='UNI_METHOD_ABM1' value='14'/>
      <enumerator name='UNI_METHOD_ABM2' value='15'/>
      <enumerator name='UNI_METHOD_ABM3' value='16'/>
      <enumerator name='UNI_METHOD_ABM4' value='17'/>
      <enumerator name='UNI_METHOD_AM1' value='18'/>
      <enumerator name='UNI_METHOD_AM2' value='19'/>
      <enumerator name='UNI_METHOD_AM3' value='20'/>
      <enumerator name='UNI_METHOD_AM4' value='21'/>
      <enumerator name='UNI_METHOD_RODAS3' value='22'/>
      <enumerator name='UNI_METHOD_RODAS4' value='23'/>
      <enumerator name='UNI_METHOD_RK23' value='24'/>
    </enum-decl>
    <enum-decl name='uni_stop' id='0479848b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_STOP_NONE' value='0'/>
      <enumerator name='UNI_STOP_TARGET' value='1'/>
      <enumerator name='UNI_STOP_CONVERGED' value='2'/>
      <enumerator name='UNI_STOP_VALIDATION' value='3'/>
      <enumerator name='UNI_STOP_BUDGET' value='4'/>
      <enumerator name='UNI_STOP_CANCELLED' value='5'/>
    </enum-decl>
    <typedef-decl name='uni_family' type-id='b9a38c23' id='c22cc24f'/>
    <typedef-decl name='uni_method' type-id='7f32fa72' id='0d4e3abe'/>
    <typedef-decl name='uni_stop' type-id='0479848b' id='08ec746f'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <function-decl name='uni_method_name' mangled-name='uni_method_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_method_name@@UNI_0.1'>
      <parameter type-id='0d4e3abe' name='method'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_family_name' mangled-name='uni_family_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_family_name@@UNI_0.1'>
      <parameter type-id='c22cc24f' name='family'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_stop_name' mangled-name='uni_stop_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stop_name@@UNI_0.1'>
      <parameter type-id='08ec746f' name='stop'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/options.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='uni_activation' id='04f115cb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_ACTIVATION_TANH' value='0'/>
      <enumerator name='UNI_ACTIVATION_LOGISTIC' value='1'/>
      <enumerator name='UNI_ACTIVATION_RELU' value='2'/>
    </enum-decl>
    <enum-decl name='uni_approach' id='187bc31b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_APPROACH_AUTO' value='0'/>
      <enumerator name='UNI_APPROACH_DIRECT' value='1'/>
      <enumerator name='UNI_APPROACH_INDIRECT' value='2'/>
    </enum-decl>
    <enum-decl name='uni_hold' id='b0837c52'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_HOLD_ZERO_ORDER' value='0'/>
      <enumerator name='UNI_HOLD_LINEAR' value='1'/>
    </enum-decl>
    <enum-decl name='uni_membership' id='b7aac3fb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_MEMBERSHIP_GAUSSIAN' value='0'/>
      <enumerator name='UNI_MEMBERSHIP_TRIANGULAR' value='1'/>
    </enum-decl>
    <enum-decl name='uni_optimiser' id='fe8744a9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_OPTIMISER_AUTO' value='0'/>
      <enumerator name='UNI_OPTIMISER_LEVENBERG_MARQUARDT' value='1'/>
      <enumerator name='UNI_OPTIMISER_ADAM' value='2'/>
      <enumerator name='UNI_OPTIMISER_LBFGS' value='3'/>
      <enumerator name='UNI_OPTIMISER_GENETIC' value='4'/>
    </enum-decl>
    <enum-decl name='uni_output_kind' id='65a3cb79'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_OUTPUT_ANGLE' value='0'/>
      <enumerator name='UNI_OUTPUT_INTEGRAL' value='1'/>
      <enumerator name='UNI_OUTPUT_NON_NEGATIVE' value='2'/>
    </enum-decl>
    <enum-decl name='uni_sampling' id='563fc0aa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_SAMPLING_SPACE_FILLING' value='0'/>
      <enumerator name='UNI_SAMPLING_UNIFORM' value='1'/>
    </enum-decl>
    <enum-decl name='uni_status' id='48215115'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_OK' value='0'/>
      <enumerator name='UNI_ERR_ARGUMENT' value='1'/>
      <enumerator name='UNI_ERR_MEMORY' value='2'/>
      <enumerator name='UNI_ERR_IO' value='3'/>
      <enumerator name='UNI_ERR_FORMAT' value='4'/>
      <enumerator name='UNI_ERR_CALLBACK' value='5'/>
      <enumerator name='UNI_ERR_DIVERGED' value='6'/>
      <enumerator name='UNI_ERR_NUMERIC' value='7'/>
      <enumerator name='UNI_ERR_UNSUPPORTED' value='8'/>
      <enumerator name='UNI_ERR_CANCELLED' value='9'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <class-decl name='uni_absolute_tolerance' is-struct='yes' visibility='default' is-declaration-only='yes' id='e85695fb'/>
    <class-decl name='uni_declared_output' is-struct='yes' visibility='default' is-declaration-only='yes' id='2243f044'/>
    <class-decl name='uni_log_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='e92fe54d'/>
    <class-decl name='uni_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='3908df54'/>
    <class-decl name='uni_tolerance_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='d6001c20'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uni_absolute_tolerance' type-id='e85695fb' id='439dedee'/>
    <typedef-decl name='uni_activation' type-id='04f115cb' id='0f06ab07'/>
    <typedef-decl name='uni_approach' type-id='187bc31b' id='26517de7'/>
    <typedef-decl name='uni_choice' type-id='9754eff9' id='7211edf4'/>
    <typedef-decl name='uni_declared_output' type-id='2243f044' id='7073f917'/>
    <typedef-decl name='uni_driven_rhs' type-id='1846d947' id='3f76ccc1'/>
    <typedef-decl name='uni_hold' type-id='b0837c52' id='0187de4e'/>
    <typedef-decl name='uni_log_options' type-id='e92fe54d' id='9a29f2c6'/>
    <typedef-decl name='uni_membership' type-id='b7aac3fb' id='197915cf'/>
    <typedef-decl name='uni_optimiser' type-id='fe8744a9' id='f697c465'/>
    <typedef-decl name='uni_options' type-id='3908df54' id='0ba3cec3'/>
    <typedef-decl name='uni_output_kind' type-id='65a3cb79' id='602048d5'/>
    <typedef-decl name='uni_pool' type-id='a5e00538' id='a7bff75d'/>
    <typedef-decl name='uni_progress' type-id='34eb73fa' id='81676448'/>
    <typedef-decl name='uni_reduction' type-id='192fca18' id='614966e8'/>
    <typedef-decl name='uni_sampling' type-id='563fc0aa' id='723d0ede'/>
    <typedef-decl name='uni_status' type-id='48215115' id='b26965c1'/>
    <typedef-decl name='uni_structure' type-id='b85f4973' id='c3960d9c'/>
    <typedef-decl name='uni_tolerance_options' type-id='d6001c20' id='b4b6cacf'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <qualified-type-def type-id='e85695fb' const='yes' id='a9db30be'/>
    <qualified-type-def type-id='439dedee' const='yes' id='a9db30bf'/>
    <pointer-type-def type-id='a9db30be' size-in-bits='64' id='f80d78fc'/>
    <pointer-type-def type-id='a9db30bf' size-in-bits='64' id='f80d78fd'/>
    <qualified-type-def type-id='2243f044' const='yes' id='571bd627'/>
    <qualified-type-def type-id='7073f917' const='yes' id='571bd628'/>
    <pointer-type-def type-id='571bd627' size-in-bits='64' id='2dd1f677'/>
    <pointer-type-def type-id='571bd628' size-in-bits='64' id='2dd1f678'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='32447250' size-in-bits='64' id='34eb73fa'/>
    <pointer-type-def type-id='d4101bb3' size-in-bits='64' id='1846d947'/>
    <pointer-type-def type-id='4ba2eff6' size-in-bits='64' id='192fca18'/>
    <pointer-type-def type-id='0ba3cec3' size-in-bits='64' id='47df06f2'/>
    <pointer-type-def type-id='47df06f2' size-in-bits='64' id='fc17c608'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <class-decl name='uni_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='a5e00538'/>
    <function-decl name='uni_options_create' mangled-name='uni_options_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_create@@UNI_0.1'>
      <parameter type-id='fc17c608' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_free' mangled-name='uni_options_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_free@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_options_set_approach' mangled-name='uni_options_set_approach' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_approach@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='26517de7' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_degree' mangled-name='uni_options_set_degree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_degree@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_patterns' mangled-name='uni_options_set_patterns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_patterns@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_optimiser' mangled-name='uni_options_set_optimiser' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_optimiser@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='f697c465' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_max_iterations' mangled-name='uni_options_set_max_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_max_iterations@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_horizon' mangled-name='uni_options_set_horizon' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_horizon@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_ahead' mangled-name='uni_options_set_ahead' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_ahead@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_members' mangled-name='uni_options_set_members' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_members@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_threads' mangled-name='uni_options_set_threads' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_threads@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_seed' mangled-name='uni_options_set_seed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_seed@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='9c313c2d' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_method' mangled-name='uni_options_set_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_method@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='0d4e3abe' name='method'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_family' mangled-name='uni_options_set_family' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_family@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='c22cc24f' name='family'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_hold' mangled-name='uni_options_set_hold' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_hold@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='0187de4e' name='hold'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_sampling' mangled-name='uni_options_set_sampling' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_sampling@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='723d0ede' name='sampling'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_tableau' mangled-name='uni_options_set_tableau' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_tableau@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='stages'/>
      <parameter type-id='a6370261' name='a'/>
      <parameter type-id='a6370261' name='b'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_step_range' mangled-name='uni_options_set_step_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_step_range@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_order' mangled-name='uni_options_set_order' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_order@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='order'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_output_lags' mangled-name='uni_options_set_output_lags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_output_lags@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='b59d7dce' name='lags'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_error_lags' mangled-name='uni_options_set_error_lags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_error_lags@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='b59d7dce' name='lags'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_input_lags' mangled-name='uni_options_set_input_lags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_input_lags@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='b59d7dce' name='lags'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_dead_time' mangled-name='uni_options_set_dead_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_dead_time@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_known_state' mangled-name='uni_options_set_known_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_known_state@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='state'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_feedthrough' mangled-name='uni_options_set_feedthrough' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_feedthrough@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='95e97e5e' name='feedthrough'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_known_part' mangled-name='uni_options_set_known_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_known_part@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='3f76ccc1' name='rhs'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_hidden' mangled-name='uni_options_set_hidden' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_hidden@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='layers'/>
      <parameter type-id='ee21e71c' name='widths'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_convolution' mangled-name='uni_options_set_convolution' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_convolution@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='filters'/>
      <parameter type-id='b59d7dce' name='length'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_activation' mangled-name='uni_options_set_activation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_activation@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='0f06ab07' name='activation'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_membership' mangled-name='uni_options_set_membership' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_membership@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='197915cf' name='membership'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_bypass' mangled-name='uni_options_set_bypass' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_bypass@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='95e97e5e' name='bypass'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_svr' mangled-name='uni_options_set_svr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_svr@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='cost'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='a0eb0f08' name='gamma'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_forward_only' mangled-name='uni_options_set_forward_only' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_forward_only@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='95e97e5e' name='forward_only'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_target_mse' mangled-name='uni_options_set_target_mse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_target_mse@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='mse'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_penalty' mangled-name='uni_options_set_penalty' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_penalty@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='penalty'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_effort' mangled-name='uni_options_set_effort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_effort@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='effort'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_time_limit' mangled-name='uni_options_set_time_limit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_time_limit@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='seconds'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_progress' mangled-name='uni_options_set_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_progress@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='81676448' name='progress'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_reduction' mangled-name='uni_options_set_reduction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_reduction@@UNI_0.1'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='rank'/>
      <parameter type-id='b59d7dce' name='ranks'/>
      <parameter type-id='614966e8' name='reduction'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_choice' is-struct='yes' visibility='default' is-declaration-only='yes' id='9754eff9'/>
    <class-decl name='uni_structure' is-struct='yes' visibility='default' is-declaration-only='yes' id='b85f4973'/>
    <function-type size-in-bits='64' id='d4101bb3'>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/options_by_name.c' language='LANG_C11'>
    <function-decl name='uni_option_name' mangled-name='uni_option_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_option_name@@UNI_0.2'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_option_word' mangled-name='uni_option_word' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_option_word@@UNI_0.2'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_options_set' mangled-name='uni_options_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='80f4b756' name='value'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/options_log.c' language='LANG_C11'>
    <function-decl name='uni_options_set_output_kind' mangled-name='uni_options_set_output_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_output_kind@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='602048d5' name='kind'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_period' mangled-name='uni_options_set_period' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_period@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='rows'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_closed_loop' mangled-name='uni_options_set_closed_loop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_closed_loop@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='95e97e5e' name='closed'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_screening' mangled-name='uni_options_set_screening' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_screening@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='95e97e5e' name='screening'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/options_tolerance.c' language='LANG_C11'>
    <function-decl name='uni_options_set_tolerance' mangled-name='uni_options_set_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_tolerance@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='a0eb0f08' name='relative'/>
      <parameter type-id='a0eb0f08' name='absolute'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_absolute_tolerance' mangled-name='uni_options_set_absolute_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_absolute_tolerance@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='state'/>
      <parameter type-id='a0eb0f08' name='absolute'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_fallback' mangled-name='uni_options_set_fallback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_fallback@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='95e97e5e' name='fallback'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_states' mangled-name='uni_options_set_states' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_states@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='b59d7dce' name='inputs'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='u'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/status.c' language='LANG_C11'>
    <type-decl name='variadic parameter type' id='2c1145c5'/>
    <function-decl name='uni_set_message' mangled-name='uni_set_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_set_message@@UNI_PRIVATE_0.2.0'>
      <parameter type-id='80f4b756' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_last_error' mangled-name='uni_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_last_error@@UNI_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_version' mangled-name='uni_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_version@@UNI_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/base/text.c' language='LANG_C11'>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <function-decl name='uni_text_free' mangled-name='uni_text_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_text_free@@UNI_0.1'>
      <parameter type-id='26a90f95' name='text'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/control/adapter.c' language='LANG_C11'>
    <typedef-decl name='uni_adapter' type-id='7eb18a49' id='018d468e'/>
    <qualified-type-def type-id='018d468e' const='yes' id='8a618a1e'/>
    <pointer-type-def type-id='8a618a1e' size-in-bits='64' id='0b8c8fdc'/>
    <pointer-type-def type-id='018d468e' size-in-bits='64' id='ab1de211'/>
    <pointer-type-def type-id='ab1de211' size-in-bits='64' id='9b0b22e1'/>
    <class-decl name='uni_adapter' is-struct='yes' visibility='default' is-declaration-only='yes' id='7eb18a49'/>
    <function-decl name='uni_adapter_create' mangled-name='uni_adapter_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_adapter_create@@UNI_0.1'>
      <parameter type-id='9b0b22e1' name='adapter'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_adapter_free' mangled-name='uni_adapter_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_adapter_free@@UNI_0.1'>
      <parameter type-id='ab1de211' name='adapter'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_adapter_model' mangled-name='uni_adapter_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_adapter_model@@UNI_0.1'>
      <parameter type-id='0b8c8fdc' name='adapter'/>
      <return type-id='5910a84a'/>
    </function-decl>
    <function-decl name='uni_adapter_set_forgetting' mangled-name='uni_adapter_set_forgetting' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_adapter_set_forgetting@@UNI_0.1'>
      <parameter type-id='ab1de211' name='adapter'/>
      <parameter type-id='a0eb0f08' name='factor'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_adapter_restart' mangled-name='uni_adapter_restart' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_adapter_restart@@UNI_0.1'>
      <parameter type-id='ab1de211' name='adapter'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_adapter_update' mangled-name='uni_adapter_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_adapter_update@@UNI_0.1'>
      <parameter type-id='ab1de211' name='adapter'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='applied'/>
      <parameter type-id='7408d286' name='error'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/control/controller.c' language='LANG_C11'>
    <enum-decl name='uni_control' id='e1155824'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_CONTROL_PREDICTIVE' value='0'/>
      <enumerator name='UNI_CONTROL_INTERNAL_MODEL' value='1'/>
      <enumerator name='UNI_CONTROL_ADAPTIVE' value='2'/>
    </enum-decl>
    <typedef-decl name='uni_control' type-id='e1155824' id='7c38fcf8'/>
    <typedef-decl name='uni_controller' type-id='155fb402' id='1d4fd60b'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <qualified-type-def type-id='1d4fd60b' const='yes' id='c43e6d3b'/>
    <pointer-type-def type-id='c43e6d3b' size-in-bits='64' id='ff45b1c3'/>
    <pointer-type-def type-id='1d4fd60b' size-in-bits='64' id='d72982f0'/>
    <pointer-type-def type-id='d72982f0' size-in-bits='64' id='9058fd2e'/>
    <pointer-type-def type-id='f0981eec' size-in-bits='64' id='807869d3'/>
    <class-decl name='uni_adapter' is-struct='yes' visibility='default' is-declaration-only='yes' id='7eb18a4a'/>
    <function-decl name='uni_controller_create' mangled-name='uni_controller_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_create@@UNI_0.1'>
      <parameter type-id='9058fd2e' name='controller'/>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='7c38fcf8' name='structure'/>
      <parameter type-id='b59d7dce' name='horizon'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_free' mangled-name='uni_controller_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_free@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_controller_horizon' mangled-name='uni_controller_horizon' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_horizon@@UNI_0.1'>
      <parameter type-id='ff45b1c3' name='controller'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_controller_iterations' mangled-name='uni_controller_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_iterations@@UNI_0.1'>
      <parameter type-id='ff45b1c3' name='controller'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_controller_adapter' mangled-name='uni_controller_adapter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_adapter@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <return type-id='ab1de211'/>
    </function-decl>
    <function-decl name='uni_controller_reset' mangled-name='uni_controller_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_reset@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='a6370261' name='u'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_state' mangled-name='uni_controller_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_state@@UNI_0.2'>
      <parameter type-id='ff45b1c3' name='controller'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_controller_set_state' mangled-name='uni_controller_set_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_state@@UNI_0.2'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='a6370261' name='x'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_step' mangled-name='uni_controller_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_step@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='7408d286' name='u'/>
      <parameter type-id='807869d3' name='alerts'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_latest_plan' mangled-name='uni_controller_latest_plan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_latest_plan@@UNI_0.1'>
      <parameter type-id='ff45b1c3' name='controller'/>
      <parameter type-id='7408d286' name='u'/>
      <parameter type-id='7408d286' name='y'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_controller' is-struct='yes' visibility='default' is-declaration-only='yes' id='155fb402'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/control/explain.c' language='LANG_C11'>
    <enum-decl name='uni_alert' id='89dd93c7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_ALERT_MEASUREMENT' value='1'/>
      <enumerator name='UNI_ALERT_SETPOINT_OUTSIDE' value='2'/>
      <enumerator name='UNI_ALERT_UNREACHABLE' value='4'/>
      <enumerator name='UNI_ALERT_STATE_OUTSIDE' value='8'/>
      <enumerator name='UNI_ALERT_LIMIT' value='16'/>
      <enumerator name='UNI_ALERT_UNCONVERGED' value='32'/>
      <enumerator name='UNI_ALERT_FAILED' value='64'/>
      <enumerator name='UNI_ALERT_STALLED' value='128'/>
    </enum-decl>
    <typedef-decl name='uni_alert' type-id='89dd93c7' id='94e100cb'/>
    <function-decl name='uni_controller_explain' mangled-name='uni_controller_explain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_explain@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='94e100cb' name='alert'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/control/pid.c' language='LANG_C11'>
    <typedef-decl name='uni_pid' type-id='cd33a443' id='61a145a0'/>
    <qualified-type-def type-id='61a145a0' const='yes' id='76e3f930'/>
    <pointer-type-def type-id='76e3f930' size-in-bits='64' id='42e123ee'/>
    <pointer-type-def type-id='61a145a0' size-in-bits='64' id='bd19ce93'/>
    <pointer-type-def type-id='bd19ce93' size-in-bits='64' id='68a06d3b'/>
    <class-decl name='uni_pid' is-struct='yes' visibility='default' is-declaration-only='yes' id='cd33a443'/>
    <function-decl name='uni_pid_create' mangled-name='uni_pid_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_pid_create@@UNI_0.2'>
      <parameter type-id='68a06d3b' name='pid'/>
      <parameter type-id='ff45b1c3' name='controller'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_pid_free' mangled-name='uni_pid_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_pid_free@@UNI_0.2'>
      <parameter type-id='bd19ce93' name='pid'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_pid_tuning' mangled-name='uni_pid_tuning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_pid_tuning@@UNI_0.2'>
      <parameter type-id='42e123ee' name='pid'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='7408d286' name='gain'/>
      <parameter type-id='7408d286' name='integral_time'/>
      <parameter type-id='7408d286' name='derivative_time'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_pid_step' mangled-name='uni_pid_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_pid_step@@UNI_0.2'>
      <parameter type-id='bd19ce93' name='pid'/>
      <parameter type-id='a6370261' name='setpoint'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='7408d286' name='u'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/control/settings.c' language='LANG_C11'>
    <function-decl name='uni_controller_set_reference' mangled-name='uni_controller_set_reference' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_reference@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_setpoint' mangled-name='uni_controller_set_setpoint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_setpoint@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='a6370261' name='y'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_disturbance' mangled-name='uni_controller_set_disturbance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_disturbance@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='values'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_output_weight' mangled-name='uni_controller_set_output_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_output_weight@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='a0eb0f08' name='weight'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_input_weight' mangled-name='uni_controller_set_input_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_input_weight@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='a0eb0f08' name='weight'/>
      <parameter type-id='a0eb0f08' name='target'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_move_weight' mangled-name='uni_controller_set_move_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_move_weight@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='a0eb0f08' name='weight'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_input_price' mangled-name='uni_controller_set_input_price' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_input_price@@UNI_0.2'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='a0eb0f08' name='price'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_terminal_cost' mangled-name='uni_controller_set_terminal_cost' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_terminal_cost@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='a0eb0f08' name='multiple'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_terminal_weight' mangled-name='uni_controller_set_terminal_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_terminal_weight@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='a0eb0f08' name='weight'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_input_limits' mangled-name='uni_controller_set_input_limits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_input_limits@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_rate_limits' mangled-name='uni_controller_set_rate_limits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_rate_limits@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='input'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_output_limits' mangled-name='uni_controller_set_output_limits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_output_limits@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_state_limits' mangled-name='uni_controller_set_state_limits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_state_limits@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='state'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_zone' mangled-name='uni_controller_set_zone' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_zone@@UNI_0.2'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_measured' mangled-name='uni_controller_set_measured' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_measured@@UNI_0.2'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='95e97e5e' name='measured'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_filter' mangled-name='uni_controller_set_filter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_filter@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='a0eb0f08' name='time_constant'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_noise' mangled-name='uni_controller_set_noise' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_noise@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='a0eb0f08' name='deviation'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_max_iterations' mangled-name='uni_controller_set_max_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_max_iterations@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='b59d7dce' name='iterations'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_controller_set_tolerance' mangled-name='uni_controller_set_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_controller_set_tolerance@@UNI_0.1'>
      <parameter type-id='d72982f0' name='controller'/>
      <parameter type-id='a0eb0f08' name='tolerance'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/data/arrays.c' language='LANG_C11'>
    <enum-decl name='uni_data_kind' id='cecf13de'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_DATA_EMPTY' value='0'/>
      <enumerator name='UNI_DATA_RUNS' value='1'/>
      <enumerator name='UNI_DATA_PATTERNS' value='2'/>
      <enumerator name='UNI_DATA_DERIVATIVES' value='3'/>
    </enum-decl>
    <class-decl name='uni_data' is-struct='yes' visibility='default' is-declaration-only='yes' id='35cf988a'/>
    <typedef-decl name='uni_data' type-id='35cf988a' id='1fa4427f'/>
    <typedef-decl name='uni_data_kind' type-id='cecf13de' id='60675c62'/>
    <typedef-decl name='uni_signals' type-id='7b19bd4b' id='8c6cf4e4'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='1fa4427f' size-in-bits='64' id='7ac91688'/>
    <function-decl name='uni_data_add_run' mangled-name='uni_data_add_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_add_run@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_add_stamped_run' mangled-name='uni_data_add_stamped_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_add_stamped_run@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_continue_run' mangled-name='uni_data_continue_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_continue_run@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_add_patterns' mangled-name='uni_data_add_patterns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_add_patterns@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='a6370261' name='from'/>
      <parameter type-id='a6370261' name='to'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_add_derivatives' mangled-name='uni_data_add_derivatives' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_add_derivatives@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='dydt'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_signals' is-struct='yes' visibility='default' is-declaration-only='yes' id='7b19bd4b'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/data/data.c' language='LANG_C11'>
    <enum-decl name='uni_clock' id='96036c87'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_CLOCK_PLAIN' value='0'/>
      <enumerator name='UNI_CLOCK_SECONDS' value='1'/>
      <enumerator name='UNI_CLOCK_DAYS' value='2'/>
      <enumerator name='UNI_CLOCK_MONTHS' value='3'/>
      <enumerator name='UNI_CLOCK_WORKING_DAYS' value='4'/>
    </enum-decl>
    <typedef-decl name='uni_clock' type-id='96036c87' id='22fd7a53'/>
    <qualified-type-def type-id='1fa4427f' const='yes' id='90af3c6f'/>
    <pointer-type-def type-id='90af3c6f' size-in-bits='64' id='08dbe09f'/>
    <pointer-type-def type-id='7ac91688' size-in-bits='64' id='ec8ea106'/>
    <function-decl name='uni_data_create' mangled-name='uni_data_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_create@@UNI_0.1'>
      <parameter type-id='ec8ea106' name='data'/>
      <parameter type-id='b59d7dce' name='outputs'/>
      <parameter type-id='b59d7dce' name='inputs'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_free' mangled-name='uni_data_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_free@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_data_set_output_name' mangled-name='uni_data_set_output_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_set_output_name@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_set_input_name' mangled-name='uni_data_set_input_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_set_input_name@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_set_clock' mangled-name='uni_data_set_clock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_set_clock@@UNI_0.1'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='22fd7a53' name='clock'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_set_unused_step' mangled-name='uni_data_set_unused_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_set_unused_step@@UNI_0.2'>
      <parameter type-id='7ac91688' name='data'/>
      <parameter type-id='a0eb0f08' name='step'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_data_run_count' mangled-name='uni_data_run_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_run_count@@UNI_0.1'>
      <parameter type-id='08dbe09f' name='data'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_data_run_values' mangled-name='uni_data_run_values' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_run_values@@UNI_0.1'>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='78c01427' name='rows'/>
      <return type-id='a6370261'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/data/grid.c' language='LANG_C11'>
    <function-decl name='uni_stamps_even_out' mangled-name='uni_stamps_even_out' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stamps_even_out@@UNI_0.1'>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='7408d286' name='t'/>
      <parameter type-id='a0eb0f08' name='jitter'/>
      <parameter type-id='7408d286' name='moved'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/data/spacing.c' language='LANG_C11'>
    <function-decl name='uni_stamps_spacing' mangled-name='uni_stamps_spacing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stamps_spacing@@UNI_0.1'>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='7408d286' name='dt'/>
      <parameter type-id='78c01427' name='gaps'/>
      <parameter type-id='78c01427' name='uneven'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/data/system.c' language='LANG_C11'>
    <class-decl name='uni_system' is-struct='yes' visibility='default' is-declaration-only='yes' id='fe1ca6a3'/>
    <typedef-decl name='uni_batch_rhs' type-id='c8073b96' id='77d67861'/>
    <typedef-decl name='uni_callback' type-id='c087b43d' id='89560b90'/>
    <typedef-decl name='uni_range' type-id='de2edce7' id='cce1fb8c'/>
    <typedef-decl name='uni_rhs' type-id='1c37ac77' id='9d716d12'/>
    <typedef-decl name='uni_rhs_jacobian' type-id='1846d947' id='3cf4c7aa'/>
    <typedef-decl name='uni_system' type-id='fe1ca6a3' id='9ff15d76'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <qualified-type-def type-id='9ff15d76' const='yes' id='cf3f0586'/>
    <pointer-type-def type-id='cf3f0586' size-in-bits='64' id='ec35edc4'/>
    <pointer-type-def type-id='bfa88ec3' size-in-bits='64' id='1c37ac77'/>
    <pointer-type-def type-id='27a768dc' size-in-bits='64' id='c8073b96'/>
    <pointer-type-def type-id='cce1fb8c' size-in-bits='64' id='1efb225f'/>
    <pointer-type-def type-id='9ff15d76' size-in-bits='64' id='4fb8fbf3'/>
    <pointer-type-def type-id='4fb8fbf3' size-in-bits='64' id='5934769b'/>
    <class-decl name='uni_callback' is-struct='yes' visibility='default' is-declaration-only='yes' id='c087b43d'/>
    <class-decl name='uni_range' is-struct='yes' visibility='default' is-declaration-only='yes' id='de2edce7'/>
    <function-decl name='uni_system_create' mangled-name='uni_system_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_create@@UNI_0.1'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='9d716d12' name='rhs'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_create_driven' mangled-name='uni_system_create_driven' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_create_driven@@UNI_0.1'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='b59d7dce' name='inputs'/>
      <parameter type-id='3f76ccc1' name='rhs'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_create_batched' mangled-name='uni_system_create_batched' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_create_batched@@UNI_0.2'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='b59d7dce' name='inputs'/>
      <parameter type-id='77d67861' name='rhs'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_free' mangled-name='uni_system_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_free@@UNI_0.1'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_system_set_state' mangled-name='uni_system_set_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_state@@UNI_0.1'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_input' mangled-name='uni_system_set_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_input@@UNI_0.1'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_time' mangled-name='uni_system_set_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_time@@UNI_0.1'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_name' mangled-name='uni_system_set_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_name@@UNI_0.2'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='b59d7dce' name='channel'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_start' mangled-name='uni_system_set_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_start@@UNI_0.2'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_span' mangled-name='uni_system_set_span' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_span@@UNI_0.2'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='a0eb0f08' name='span'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_parameter' mangled-name='uni_system_set_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_parameter@@UNI_0.2'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_set_jacobian' mangled-name='uni_system_set_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_set_jacobian@@UNI_0.2'>
      <parameter type-id='4fb8fbf3' name='system'/>
      <parameter type-id='3cf4c7aa' name='jacobian'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_state_count' mangled-name='uni_system_state_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_state_count@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_system_input_count' mangled-name='uni_system_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_input_count@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_system_state' mangled-name='uni_system_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_state@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_input' mangled-name='uni_system_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_input@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_time' mangled-name='uni_system_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_time@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_start' mangled-name='uni_system_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_start@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_span' mangled-name='uni_system_span' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_span@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_system_parameter' mangled-name='uni_system_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_parameter@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='guess'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_delay' mangled-name='uni_system_delay' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_delay@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='time'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_evaluate' mangled-name='uni_system_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_evaluate@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='7408d286' name='dydt'/>
      <parameter type-id='7408d286' name='jacobians'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_options_set_known_system' mangled-name='uni_options_set_known_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_options_set_known_system@@UNI_0.2'>
      <parameter type-id='47df06f2' name='options'/>
      <parameter type-id='ec35edc4' name='system'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-type size-in-bits='64' id='bfa88ec3'>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='27a768dc'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/data/system_text.c' language='LANG_C11'>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <pointer-type-def type-id='002ac4a6' size-in-bits='64' id='cf536864'/>
    <function-decl name='uni_system_from_text' mangled-name='uni_system_from_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_from_text@@UNI_0.2'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='80f4b756' name='text'/>
      <parameter type-id='b59d7dce' name='length'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_load' mangled-name='uni_system_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_load@@UNI_0.2'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_with_constants' mangled-name='uni_system_with_constants' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_with_constants@@UNI_0.2'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='ec35edc4' name='source'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='13956559' name='names'/>
      <parameter type-id='a6370261' name='values'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_output' mangled-name='uni_system_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_output@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_constant' mangled-name='uni_system_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_constant@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='value'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_system_sparsity' mangled-name='uni_system_sparsity' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_sparsity@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='cf536864' name='pattern'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/estimate/filter_pass.c' language='LANG_C11'>
    <class-decl name='uni_observer' is-struct='yes' visibility='default' is-declaration-only='yes' id='fc441fcc'/>
    <typedef-decl name='uni_filter' type-id='41d9c434' id='11c20e51'/>
    <typedef-decl name='uni_observer' type-id='fc441fcc' id='537b0579'/>
    <typedef-decl name='uni_simulation' type-id='fed6d74d' id='1e52acf4'/>
    <pointer-type-def type-id='11c20e51' size-in-bits='64' id='767691e2'/>
    <pointer-type-def type-id='537b0579' size-in-bits='64' id='dd0e9a6a'/>
    <function-decl name='uni_observer_warm_up' mangled-name='uni_observer_warm_up' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_warm_up@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='b59d7dce' name='run'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_filter' is-struct='yes' visibility='default' is-declaration-only='yes' id='41d9c434'/>
    <class-decl name='uni_simulation' is-struct='yes' visibility='default' is-declaration-only='yes' id='fed6d74d'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/estimate/interval.c' language='LANG_C11'>
    <function-decl name='uni_model_interval' mangled-name='uni_model_interval' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_interval@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='level'/>
      <parameter type-id='b59d7dce' name='ahead'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='7408d286' name='lower'/>
      <parameter type-id='7408d286' name='upper'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/estimate/observer.c' language='LANG_C11'>
    <qualified-type-def type-id='537b0579' const='yes' id='ac058e89'/>
    <pointer-type-def type-id='ac058e89' size-in-bits='64' id='6fbf8a99'/>
    <pointer-type-def type-id='dd0e9a6a' size-in-bits='64' id='3dfcd2c0'/>
    <function-decl name='uni_observer_create' mangled-name='uni_observer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_create@@UNI_0.1'>
      <parameter type-id='3dfcd2c0' name='observer'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_free' mangled-name='uni_observer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_free@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_observer_set_noise' mangled-name='uni_observer_set_noise' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_set_noise@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='b59d7dce' name='output'/>
      <parameter type-id='a0eb0f08' name='deviation'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_set_drift' mangled-name='uni_observer_set_drift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_set_drift@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='a0eb0f08' name='ratio'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_reset' mangled-name='uni_observer_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_reset@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_observer_update' mangled-name='uni_observer_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_update@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='u'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_update_held' mangled-name='uni_observer_update_held' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_update_held@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='applied'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_state' mangled-name='uni_observer_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_state@@UNI_0.1'>
      <parameter type-id='6fbf8a99' name='observer'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_observer_outputs' mangled-name='uni_observer_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_outputs@@UNI_0.1'>
      <parameter type-id='6fbf8a99' name='observer'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_observer_covariance' mangled-name='uni_observer_covariance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_covariance@@UNI_0.2'>
      <parameter type-id='6fbf8a99' name='observer'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='7408d286' name='covariance'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_set_state' mangled-name='uni_observer_set_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_set_state@@UNI_0.2'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='a6370261' name='x'/>
      <parameter type-id='a6370261' name='covariance'/>
      <parameter type-id='b59d7dce' name='inputs'/>
      <parameter type-id='a6370261' name='u'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_observer_forecast' mangled-name='uni_observer_forecast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_observer_forecast@@UNI_0.1'>
      <parameter type-id='dd0e9a6a' name='observer'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='7408d286' name='y'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/estimate/predict.c' language='LANG_C11'>
    <typedef-decl name='uni_predictor' type-id='3739a132' id='c3f3492d'/>
    <qualified-type-def type-id='c3f3492d' const='yes' id='f38cd55d'/>
    <pointer-type-def type-id='f38cd55d' size-in-bits='64' id='ddb40a55'/>
    <qualified-type-def type-id='002ac4a6' const='yes' id='ea86de29'/>
    <pointer-type-def type-id='ea86de29' size-in-bits='64' id='354f7eb9'/>
    <pointer-type-def type-id='c3f3492d' size-in-bits='64' id='29d26380'/>
    <pointer-type-def type-id='29d26380' size-in-bits='64' id='8032e49e'/>
    <class-decl name='uni_predictor' is-struct='yes' visibility='default' is-declaration-only='yes' id='3739a132'/>
    <function-decl name='uni_predictor_create' mangled-name='uni_predictor_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_create@@UNI_0.1'>
      <parameter type-id='8032e49e' name='predictor'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_predictor_free' mangled-name='uni_predictor_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_free@@UNI_0.1'>
      <parameter type-id='29d26380' name='predictor'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_predictor_set_warmup' mangled-name='uni_predictor_set_warmup' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_set_warmup@@UNI_0.1'>
      <parameter type-id='29d26380' name='predictor'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_predictor_set_ahead' mangled-name='uni_predictor_set_ahead' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_set_ahead@@UNI_0.1'>
      <parameter type-id='29d26380' name='predictor'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_predictor_set_beyond' mangled-name='uni_predictor_set_beyond' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_set_beyond@@UNI_0.1'>
      <parameter type-id='29d26380' name='predictor'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_predictor_set_level' mangled-name='uni_predictor_set_level' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_set_level@@UNI_0.1'>
      <parameter type-id='29d26380' name='predictor'/>
      <parameter type-id='a0eb0f08' name='level'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_predictor_run' mangled-name='uni_predictor_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_run@@UNI_0.1'>
      <parameter type-id='29d26380' name='predictor'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='b59d7dce' name='run'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_predictor_rows' mangled-name='uni_predictor_rows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_rows@@UNI_0.1'>
      <parameter type-id='ddb40a55' name='predictor'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_predictor_times' mangled-name='uni_predictor_times' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_times@@UNI_0.1'>
      <parameter type-id='ddb40a55' name='predictor'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_predictor_outputs' mangled-name='uni_predictor_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_outputs@@UNI_0.1'>
      <parameter type-id='ddb40a55' name='predictor'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_predictor_lower' mangled-name='uni_predictor_lower' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_lower@@UNI_0.1'>
      <parameter type-id='ddb40a55' name='predictor'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_predictor_upper' mangled-name='uni_predictor_upper' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_upper@@UNI_0.1'>
      <parameter type-id='ddb40a55' name='predictor'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_predictor_outside' mangled-name='uni_predictor_outside' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_predictor_outside@@UNI_0.1'>
      <parameter type-id='ddb40a55' name='predictor'/>
      <return type-id='354f7eb9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/flow/solver/solver.c' language='LANG_C11'>
    <typedef-decl name='uni_batch_solver' type-id='25857a4c' id='52b1d21d'/>
    <typedef-decl name='uni_substep' type-id='0f3790ea' id='4e78e719'/>
    <qualified-type-def type-id='52b1d21d' const='yes' id='bd288e8d'/>
    <pointer-type-def type-id='bd288e8d' size-in-bits='64' id='6dd890e5'/>
    <qualified-type-def type-id='4e78e719' const='yes' id='ed572ce9'/>
    <pointer-type-def type-id='ed572ce9' size-in-bits='64' id='633b76f9'/>
    <class-decl name='uni_batch_solver' is-struct='yes' visibility='default' is-declaration-only='yes' id='25857a4c'/>
    <function-decl name='uni_batch_solver_substep' mangled-name='uni_batch_solver_substep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_batch_solver_substep@@UNI_PRIVATE_0.2.0'>
      <parameter type-id='6dd890e5' name='solver'/>
      <return type-id='633b76f9'/>
    </function-decl>
    <class-decl name='uni_substep' is-struct='yes' visibility='default' is-declaration-only='yes' id='0f3790ea'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/integrate/derivative.c' language='LANG_C11'>
    <typedef-decl name='uni_derivative' type-id='5fdaf54f' id='f4b6bd6e'/>
    <pointer-type-def type-id='f4b6bd6e' size-in-bits='64' id='b52308a7'/>
    <pointer-type-def type-id='b52308a7' size-in-bits='64' id='b32675f7'/>
    <class-decl name='uni_derivative' is-struct='yes' visibility='default' is-declaration-only='yes' id='5fdaf54f'/>
    <function-decl name='uni_derivative_create' mangled-name='uni_derivative_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_create@@UNI_0.1'>
      <parameter type-id='b32675f7' name='derivative'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_derivative_free' mangled-name='uni_derivative_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_free@@UNI_0.1'>
      <parameter type-id='b52308a7' name='derivative'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_derivative_set_inputs' mangled-name='uni_derivative_set_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_set_inputs@@UNI_0.1'>
      <parameter type-id='b52308a7' name='derivative'/>
      <parameter type-id='a6370261' name='u'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_derivative_rhs' mangled-name='uni_derivative_rhs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_rhs@@UNI_0.1'>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='7408d286' name='dydt'/>
      <parameter type-id='eaa32e2f' name='derivative'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_derivative_jacobian' mangled-name='uni_derivative_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_jacobian@@UNI_0.1'>
      <parameter type-id='b52308a7' name='derivative'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='7408d286' name='jacobian'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_derivative_gsl_jacobian' mangled-name='uni_derivative_gsl_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_gsl_jacobian@@UNI_0.1'>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='7408d286' name='dfdy'/>
      <parameter type-id='7408d286' name='dfdt'/>
      <parameter type-id='eaa32e2f' name='derivative'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_derivative_outside' mangled-name='uni_derivative_outside' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_derivative_outside@@UNI_0.1'>
      <parameter type-id='b52308a7' name='derivative'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='y'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/integrate/inputs.c' language='LANG_C11'>
    <typedef-decl name='uni_integrator' type-id='bcec142f' id='11c5eb92'/>
    <pointer-type-def type-id='11c5eb92' size-in-bits='64' id='0f25fef7'/>
    <function-decl name='uni_integrator_set_inputs' mangled-name='uni_integrator_set_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_set_inputs@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='0187de4e' name='hold'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_set_feedback' mangled-name='uni_integrator_set_feedback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_set_feedback@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <parameter type-id='9a353c6c' name='law'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_set_breaks' mangled-name='uni_integrator_set_breaks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_set_breaks@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_integrator' is-struct='yes' visibility='default' is-declaration-only='yes' id='bcec142f'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/integrate/integrator.c' language='LANG_C11'>
    <qualified-type-def type-id='11c5eb92' const='yes' id='c6bcfba2'/>
    <pointer-type-def type-id='c6bcfba2' size-in-bits='64' id='637ff718'/>
    <pointer-type-def type-id='0f25fef7' size-in-bits='64' id='b5d035e7'/>
    <function-decl name='uni_integrator_create' mangled-name='uni_integrator_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_create@@UNI_0.1'>
      <parameter type-id='b5d035e7' name='integrator'/>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='0d4e3abe' name='method'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_from_system' mangled-name='uni_integrator_from_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_from_system@@UNI_0.1'>
      <parameter type-id='b5d035e7' name='integrator'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='0d4e3abe' name='method'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_free' mangled-name='uni_integrator_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_free@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_integrator_set_tolerance' mangled-name='uni_integrator_set_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_set_tolerance@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <parameter type-id='a0eb0f08' name='relative'/>
      <parameter type-id='a0eb0f08' name='absolute'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_set_max_step' mangled-name='uni_integrator_set_max_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_set_max_step@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <parameter type-id='a0eb0f08' name='step'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_run' mangled-name='uni_integrator_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_run@@UNI_0.1'>
      <parameter type-id='0f25fef7' name='integrator'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='y0'/>
      <parameter type-id='7408d286' name='path'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_integrator_stamps_done' mangled-name='uni_integrator_stamps_done' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_stamps_done@@UNI_0.1'>
      <parameter type-id='637ff718' name='integrator'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_integrator_steps' mangled-name='uni_integrator_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_steps@@UNI_0.1'>
      <parameter type-id='637ff718' name='integrator'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_integrator_evaluations' mangled-name='uni_integrator_evaluations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_integrator_evaluations@@UNI_0.1'>
      <parameter type-id='637ff718' name='integrator'/>
      <return type-id='b59d7dce'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/assess.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='640' id='daca2cef'>
      <subrange length='10' type-id='f0981eeb' id='487da03a'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='256' id='ea094c0e'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <enum-decl name='uni_fault' id='02ce56d5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_FAULT_NONE' value='0'/>
      <enumerator name='UNI_FAULT_SPIKE' value='1'/>
      <enumerator name='UNI_FAULT_SENTINEL' value='2'/>
      <enumerator name='UNI_FAULT_FROZEN' value='3'/>
      <enumerator name='UNI_FAULT_HELD' value='4'/>
    </enum-decl>
    <enum-decl name='uni_notice_kind' id='194e5a1e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_NOTICE_OTHER' value='0'/>
      <enumerator name='UNI_NOTICE_CONSTANT_OUTPUT' value='1'/>
      <enumerator name='UNI_NOTICE_CONSTANT_INPUT' value='2'/>
      <enumerator name='UNI_NOTICE_LONG_LOG' value='3'/>
      <enumerator name='UNI_NOTICE_CHOSEN' value='4'/>
      <enumerator name='UNI_NOTICE_ENSEMBLE' value='5'/>
      <enumerator name='UNI_NOTICE_DEAD_TIME' value='6'/>
      <enumerator name='UNI_NOTICE_UNEVEN_STAMPS' value='7'/>
      <enumerator name='UNI_NOTICE_SEARCH' value='8'/>
      <enumerator name='UNI_NOTICE_UNUSED_STEPS' value='9'/>
      <enumerator name='UNI_NOTICE_REPLACED_STARTS' value='10'/>
      <enumerator name='UNI_NOTICE_UNSTABLE_METHOD' value='11'/>
      <enumerator name='UNI_NOTICE_UNUSABLE' value='12'/>
      <enumerator name='UNI_NOTICE_WORSE_THAN_EULER' value='13'/>
      <enumerator name='UNI_NOTICE_SET_ASIDE' value='14'/>
      <enumerator name='UNI_NOTICE_ANGLE' value='15'/>
      <enumerator name='UNI_NOTICE_COLLINEAR_INPUTS' value='16'/>
      <enumerator name='UNI_NOTICE_FEEDBACK' value='17'/>
      <enumerator name='UNI_NOTICE_FEW_LEVELS' value='18'/>
      <enumerator name='UNI_NOTICE_RESAMPLED' value='19'/>
      <enumerator name='UNI_NOTICE_PRINCIPAL_COMPONENTS' value='20'/>
      <enumerator name='UNI_NOTICE_MAY_BE_UNSTABLE' value='21'/>
      <enumerator name='UNI_NOTICE_ONE_PATH' value='22'/>
    </enum-decl>
    <class-decl name='uni_faulty_rows' is-struct='yes' visibility='default' is-declaration-only='yes' id='7ad7b58b'/>
    <class-decl name='uni_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='85f2e017'/>
    <class-decl name='uni_notice' is-struct='yes' visibility='default' is-declaration-only='yes' id='989145aa'/>
    <class-decl name='uni_report' is-struct='yes' visibility='default' is-declaration-only='yes' id='89c570c0'/>
    <class-decl name='uni_uncertainty' is-struct='yes' visibility='default' is-declaration-only='yes' id='aff1a496'/>
    <typedef-decl name='uni_fault' type-id='02ce56d5' id='bed04a51'/>
    <typedef-decl name='uni_faulty_rows' type-id='7ad7b58b' id='8dc6bfb8'/>
    <typedef-decl name='uni_model' type-id='85f2e017' id='f0347b34'/>
    <typedef-decl name='uni_notice' type-id='989145aa' id='43e2fedf'/>
    <typedef-decl name='uni_notice_kind' type-id='194e5a1e' id='2bf2f482'/>
    <typedef-decl name='uni_program' type-id='4dacd70a' id='c2122e39'/>
    <typedef-decl name='uni_report' type-id='89c570c0' id='194fb269'/>
    <typedef-decl name='uni_text' type-id='8d85e7f1' id='ada0c110'/>
    <typedef-decl name='uni_uncertainty' type-id='aff1a496' id='b2fd8351'/>
    <array-type-def dimensions='1' type-id='c2122e39' id='34993a35'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <qualified-type-def type-id='f0347b34' const='yes' id='38e18ce4'/>
    <pointer-type-def type-id='38e18ce4' size-in-bits='64' id='5910a84a'/>
    <pointer-type-def type-id='8dc6bfb8' size-in-bits='64' id='908096ab'/>
    <pointer-type-def type-id='f0347b34' size-in-bits='64' id='3e22344f'/>
    <pointer-type-def type-id='43e2fedf' size-in-bits='64' id='dee854f8'/>
    <pointer-type-def type-id='c32212c4' size-in-bits='64' id='fca8b911'/>
    <class-decl name='uni_text' is-struct='yes' visibility='default' is-declaration-only='yes' id='8d85e7f1'/>
    <function-decl name='uni_model_is_usable' mangled-name='uni_model_is_usable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_is_usable@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='uni_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='4dacd70a'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/batch.c' language='LANG_C11'>
    <typedef-decl name='uni_stepper' type-id='8389d24f' id='3e77e024'/>
    <pointer-type-def type-id='3e77e024' size-in-bits='64' id='2855aa17'/>
    <function-decl name='uni_stepper_set_threads' mangled-name='uni_stepper_set_threads' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_set_threads@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='b59d7dce' name='threads'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_run_batch' mangled-name='uni_stepper_run_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_run_batch@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t0'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='7408d286' name='y'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_run_paths' mangled-name='uni_stepper_run_paths' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_run_paths@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t0'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='y0'/>
      <parameter type-id='b59d7dce' name='ldy'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='7408d286' name='paths'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_stepper' is-struct='yes' visibility='default' is-declaration-only='yes' id='8389d24f'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/bind_custom.c' language='LANG_C11'>
    <function-decl name='uni_model_bind_custom' mangled-name='uni_model_bind_custom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_bind_custom@@UNI_0.1'>
      <parameter type-id='3e22344f' name='model'/>
      <parameter type-id='66d7e5fa' name='custom'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/classical.c' language='LANG_C11'>
    <pointer-type-def type-id='3e22344f' size-in-bits='64' id='34d87aff'/>
    <function-decl name='uni_model_from_system' mangled-name='uni_model_from_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_from_system@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='substeps'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_substeps' mangled-name='uni_system_substeps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_substeps@@UNI_0.2'>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='a0eb0f08' name='tolerance'/>
      <parameter type-id='44a4047b' name='options'/>
      <parameter type-id='78c01427' name='substeps'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_system_from_model' mangled-name='uni_system_from_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_system_from_model@@UNI_0.2'>
      <parameter type-id='5934769b' name='system'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_with_integrator' mangled-name='uni_model_with_integrator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_with_integrator@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='5910a84a' name='source'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/compare.c' language='LANG_C11'>
    <function-decl name='uni_compare_with_euler' mangled-name='uni_compare_with_euler' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_compare_with_euler@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='9c313c2d' name='seed'/>
      <parameter type-id='7408d286' name='model_error'/>
      <parameter type-id='7408d286' name='euler_error'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/describe.c' language='LANG_C11'>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <function-decl name='uni_model_describe' mangled-name='uni_model_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_describe@@UNI_0.1'>
      <parameter type-id='9b23c9ad' name='text'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/flow_properties.c' language='LANG_C11'>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <function-decl name='uni_model_classical_method' mangled-name='uni_model_classical_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_classical_method@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='7292109c' name='single'/>
      <return type-id='0d4e3abe'/>
    </function-decl>
    <function-decl name='uni_model_falls_back' mangled-name='uni_model_falls_back' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_falls_back@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_model_local_count' mangled-name='uni_model_local_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_local_count@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_local_size' mangled-name='uni_model_local_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_local_size@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_local_is_single' mangled-name='uni_model_local_is_single' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_local_is_single@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_model_local_is_logarithmic' mangled-name='uni_model_local_is_logarithmic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_local_is_logarithmic@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='b59d7dce' name='state'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_model_keeps_positive' mangled-name='uni_model_keeps_positive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_keeps_positive@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='state'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_model_conserved_sum' mangled-name='uni_model_conserved_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_conserved_sum@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='a6370261'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/jacobian.c' language='LANG_C11'>
    <function-decl name='uni_stepper_step_jacobian' mangled-name='uni_stepper_step_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_step_jacobian@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='a6370261' name='x'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='a6370261' name='u_next'/>
      <parameter type-id='7408d286' name='x_next'/>
      <parameter type-id='7408d286' name='jacobian'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_output_jacobian' mangled-name='uni_stepper_output_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_output_jacobian@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='x'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='7408d286' name='y'/>
      <parameter type-id='7408d286' name='jacobian'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/known.c' language='LANG_C11'>
    <function-decl name='uni_model_with_outputs' mangled-name='uni_model_with_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_with_outputs@@UNI_0.2'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='5910a84a' name='source'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='13956559' name='names'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/latent_gains.c' language='LANG_C11'>
    <function-decl name='uni_model_find_latent_gains' mangled-name='uni_model_find_latent_gains' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_find_latent_gains@@UNI_PRIVATE_0.2.0'>
      <parameter type-id='3e22344f' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/model.c' language='LANG_C11'>
    <function-decl name='uni_model_free' mangled-name='uni_model_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_free@@UNI_0.1'>
      <parameter type-id='3e22344f' name='model'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_model_copy' mangled-name='uni_model_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_copy@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='5910a84a' name='source'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_bind_known_part' mangled-name='uni_model_bind_known_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_bind_known_part@@UNI_0.1'>
      <parameter type-id='3e22344f' name='model'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='3f76ccc1' name='rhs'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_bind_system' mangled-name='uni_model_bind_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_bind_system@@UNI_0.2'>
      <parameter type-id='3e22344f' name='model'/>
      <parameter type-id='ec35edc4' name='system'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/parameters.c' language='LANG_C11'>
    <function-decl name='uni_model_get_parameters' mangled-name='uni_model_get_parameters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_get_parameters@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='7408d286' name='parameters'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_set_parameters' mangled-name='uni_model_set_parameters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_set_parameters@@UNI_0.2'>
      <parameter type-id='3e22344f' name='model'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='parameters'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/properties.c' language='LANG_C11'>
    <function-decl name='uni_model_output_count' mangled-name='uni_model_output_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_output_count@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_input_count' mangled-name='uni_model_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_input_count@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_state_count' mangled-name='uni_model_state_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_state_count@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_order' mangled-name='uni_model_order' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_order@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_member_count' mangled-name='uni_model_member_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_member_count@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_parameter_count' mangled-name='uni_model_parameter_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_parameter_count@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_method' mangled-name='uni_model_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_method@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='0d4e3abe'/>
    </function-decl>
    <function-decl name='uni_model_family' mangled-name='uni_model_family' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_family@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='c22cc24f'/>
    </function-decl>
    <function-decl name='uni_model_hold' mangled-name='uni_model_hold' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_hold@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='0187de4e'/>
    </function-decl>
    <function-decl name='uni_model_dt' mangled-name='uni_model_dt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_dt@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_model_output_name' mangled-name='uni_model_output_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_output_name@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_model_input_name' mangled-name='uni_model_input_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_input_name@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_model_clock' mangled-name='uni_model_clock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_clock@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='22fd7a53'/>
    </function-decl>
    <function-decl name='uni_model_time_name' mangled-name='uni_model_time_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_time_name@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_model_output_range' mangled-name='uni_model_output_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_output_range@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_input_range' mangled-name='uni_model_input_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_input_range@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7408d286' name='low'/>
      <parameter type-id='7408d286' name='high'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_representative' mangled-name='uni_model_representative' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_representative@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='5910a84a'/>
    </function-decl>
    <function-decl name='uni_model_output_turn' mangled-name='uni_model_output_turn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_output_turn@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_model_backward' mangled-name='uni_model_backward' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_backward@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='5910a84a'/>
    </function-decl>
    <function-decl name='uni_model_least_warmup' mangled-name='uni_model_least_warmup' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_least_warmup@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_unused_step' mangled-name='uni_model_unused_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_unused_step@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_model_relative_tolerance' mangled-name='uni_model_relative_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_relative_tolerance@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_model_absolute_tolerance' mangled-name='uni_model_absolute_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_absolute_tolerance@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='state'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/report.c' language='LANG_C11'>
    <enum-decl name='uni_figure' id='bb915ad3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_FIGURE_TRAINING_MSE' value='0'/>
      <enumerator name='UNI_FIGURE_VALIDATION_MSE' value='1'/>
      <enumerator name='UNI_FIGURE_TEST_MSE' value='2'/>
      <enumerator name='UNI_FIGURE_ITERATIONS' value='3'/>
      <enumerator name='UNI_FIGURE_PATTERNS' value='4'/>
      <enumerator name='UNI_FIGURE_SECONDS' value='5'/>
      <enumerator name='UNI_FIGURE_TYPICAL_ERROR' value='6'/>
      <enumerator name='UNI_FIGURE_WORST_ERROR' value='7'/>
      <enumerator name='UNI_FIGURE_TYPICAL_CHANGE' value='8'/>
      <enumerator name='UNI_FIGURE_EXPECTED_RMSE' value='9'/>
    </enum-decl>
    <enum-decl name='uni_map' id='b26c5e13'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_MAP_DYNAMICS' value='0'/>
      <enumerator name='UNI_MAP_OUTPUT' value='1'/>
    </enum-decl>
    <enum-decl name='uni_property' id='32a4086a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_PROPERTY_ORDER' value='0'/>
      <enumerator name='UNI_PROPERTY_FEEDTHROUGH' value='1'/>
      <enumerator name='UNI_PROPERTY_SEASON' value='2'/>
      <enumerator name='UNI_PROPERTY_HARMONICS' value='3'/>
      <enumerator name='UNI_PROPERTY_SUBSTEPS' value='4'/>
      <enumerator name='UNI_PROPERTY_OUTPUT_LAGS' value='5'/>
      <enumerator name='UNI_PROPERTY_ERROR_LAGS' value='6'/>
      <enumerator name='UNI_PROPERTY_POWER' value='7'/>
      <enumerator name='UNI_PROPERTY_SHIFT' value='8'/>
      <enumerator name='UNI_PROPERTY_INPUT_LAGS' value='9'/>
      <enumerator name='UNI_PROPERTY_DEAD_TIME' value='10'/>
    </enum-decl>
    <typedef-decl name='uni_figure' type-id='bb915ad3' id='150f87f7'/>
    <typedef-decl name='uni_map' type-id='b26c5e13' id='9ad5d417'/>
    <typedef-decl name='uni_property' type-id='32a4086a' id='52c06266'/>
    <function-decl name='uni_notice_kind_name' mangled-name='uni_notice_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_notice_kind_name@@UNI_0.2'>
      <parameter type-id='2bf2f482' name='kind'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_fault_name' mangled-name='uni_fault_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_fault_name@@UNI_0.2'>
      <parameter type-id='bed04a51' name='fault'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_model_fault' mangled-name='uni_model_fault' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_fault@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='78c01427' name='channel'/>
      <parameter type-id='78c01427' name='run'/>
      <parameter type-id='78c01427' name='first'/>
      <parameter type-id='78c01427' name='rows'/>
      <return type-id='bed04a51'/>
    </function-decl>
    <function-decl name='uni_model_figure' mangled-name='uni_model_figure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_figure@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='150f87f7' name='figure'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_model_stop_reason' mangled-name='uni_model_stop_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_stop_reason@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='08ec746f'/>
    </function-decl>
    <function-decl name='uni_model_learning_curve' mangled-name='uni_model_learning_curve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_learning_curve@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='78c01427' name='iterations'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_model_notices' mangled-name='uni_model_notices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_notices@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_model_notice_count' mangled-name='uni_model_notice_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_notice_count@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_notice_text' mangled-name='uni_model_notice_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_notice_text@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_model_notice_kind' mangled-name='uni_model_notice_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_notice_kind@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='2bf2f482'/>
    </function-decl>
    <function-decl name='uni_model_notice_channel' mangled-name='uni_model_notice_channel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_notice_channel@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_model_notice_values' mangled-name='uni_model_notice_values' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_notice_values@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_member_method' mangled-name='uni_member_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_member_method@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='member'/>
      <return type-id='0d4e3abe'/>
    </function-decl>
    <function-decl name='uni_member_family' mangled-name='uni_member_family' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_member_family@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='member'/>
      <parameter type-id='9ad5d417' name='map'/>
      <return type-id='c22cc24f'/>
    </function-decl>
    <function-decl name='uni_member_size' mangled-name='uni_member_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_member_size@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='member'/>
      <parameter type-id='9ad5d417' name='map'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_member_parameter_count' mangled-name='uni_member_parameter_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_member_parameter_count@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='member'/>
      <parameter type-id='9ad5d417' name='map'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_member_has_bypass' mangled-name='uni_member_has_bypass' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_member_has_bypass@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='member'/>
      <parameter type-id='9ad5d417' name='map'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_member_property' mangled-name='uni_member_property' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_member_property@@UNI_0.2'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='b59d7dce' name='member'/>
      <parameter type-id='52c06266' name='property'/>
      <parameter type-id='b59d7dce' name='channel'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/step_plan.c' language='LANG_C11'>
    <class-decl name='uni_step_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='8b85ddd2'/>
    <typedef-decl name='uni_step_plan' type-id='8b85ddd2' id='6bf341f5'/>
    <pointer-type-def type-id='6bf341f5' size-in-bits='64' id='b7bf8d90'/>
    <function-decl name='uni_model_takes_uneven_steps' mangled-name='uni_model_takes_uneven_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_takes_uneven_steps@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_model_plan_steps' mangled-name='uni_model_plan_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_plan_steps@@UNI_PRIVATE_0.2.0'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b7bf8d90' name='plan'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_check_step' mangled-name='uni_model_check_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_check_step@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/stepper.c' language='LANG_C11'>
    <pointer-type-def type-id='2855aa17' size-in-bits='64' id='bbdafe07'/>
    <function-decl name='uni_stepper_create' mangled-name='uni_stepper_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_create@@UNI_0.1'>
      <parameter type-id='bbdafe07' name='stepper'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_free' mangled-name='uni_stepper_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_free@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_stepper_start' mangled-name='uni_stepper_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_start@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='a6370261' name='y'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='7408d286' name='x'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_step' mangled-name='uni_stepper_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_step@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='7408d286' name='x'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='a6370261' name='u_next'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_output' mangled-name='uni_stepper_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_output@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a6370261' name='x'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='7408d286' name='y'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_correct' mangled-name='uni_stepper_correct' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_correct@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='7408d286' name='x'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='a6370261' name='y'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/model/trajectory.c' language='LANG_C11'>
    <typedef-decl name='uni_feedback' type-id='1c37ac77' id='9a353c6c'/>
    <qualified-type-def type-id='3e77e024' const='yes' id='65a031b4'/>
    <pointer-type-def type-id='65a031b4' size-in-bits='64' id='992e1bba'/>
    <function-decl name='uni_stepper_run' mangled-name='uni_stepper_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_run@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='a0eb0f08' name='t0'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='a6370261' name='y0'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='7408d286' name='path'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_run_stamped' mangled-name='uni_stepper_run_stamped' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_run_stamped@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='y0'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='7408d286' name='path'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_run_from_state' mangled-name='uni_stepper_run_from_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_run_from_state@@UNI_0.2'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='b59d7dce' name='states'/>
      <parameter type-id='7408d286' name='x'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='a6370261' name='t'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='7408d286' name='path'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_simulate' mangled-name='uni_simulate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_simulate@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='a6370261' name='y0'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='7408d286' name='path'/>
      <parameter type-id='cf536864' name='outside'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_stepper_steps_done' mangled-name='uni_stepper_steps_done' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_steps_done@@UNI_0.1'>
      <parameter type-id='992e1bba' name='stepper'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_stepper_set_feedback' mangled-name='uni_stepper_set_feedback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_stepper_set_feedback@@UNI_0.1'>
      <parameter type-id='2855aa17' name='stepper'/>
      <parameter type-id='9a353c6c' name='law'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/optimise/solver.c' language='LANG_C11'>
    <typedef-decl name='uni_jacobian' type-id='25090238' id='71e02c6a'/>
    <typedef-decl name='uni_residuals' type-id='25090238' id='5f7ec6b1'/>
    <typedef-decl name='uni_solver' type-id='df6e56d5' id='cb627278'/>
    <qualified-type-def type-id='cb627278' const='yes' id='f48356a8'/>
    <pointer-type-def type-id='f48356a8' size-in-bits='64' id='6cc12ea6'/>
    <pointer-type-def type-id='61a2a5fe' size-in-bits='64' id='25090238'/>
    <pointer-type-def type-id='cb627278' size-in-bits='64' id='d0176c95'/>
    <pointer-type-def type-id='d0176c95' size-in-bits='64' id='53e030ad'/>
    <class-decl name='uni_solver' is-struct='yes' visibility='default' is-declaration-only='yes' id='df6e56d5'/>
    <function-decl name='uni_solver_create' mangled-name='uni_solver_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_create@@UNI_0.1'>
      <parameter type-id='53e030ad' name='solver'/>
      <parameter type-id='b59d7dce' name='parameters'/>
      <parameter type-id='b59d7dce' name='residuals'/>
      <parameter type-id='5f7ec6b1' name='function'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_free' mangled-name='uni_solver_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_free@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_solver_set_jacobian' mangled-name='uni_solver_set_jacobian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_set_jacobian@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='71e02c6a' name='jacobian'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_set_fixed' mangled-name='uni_solver_set_fixed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_set_fixed@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='b59d7dce' name='parameter'/>
      <parameter type-id='95e97e5e' name='fixed'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_set_max_iterations' mangled-name='uni_solver_set_max_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_set_max_iterations@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='b59d7dce' name='iterations'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_set_tolerance' mangled-name='uni_solver_set_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_set_tolerance@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='a0eb0f08' name='tolerance'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_set_progress' mangled-name='uni_solver_set_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_set_progress@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='81676448' name='progress'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_solve' mangled-name='uni_solver_solve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_solve@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='7408d286' name='x'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_solver_stop_reason' mangled-name='uni_solver_stop_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_stop_reason@@UNI_0.1'>
      <parameter type-id='6cc12ea6' name='solver'/>
      <return type-id='08ec746f'/>
    </function-decl>
    <function-decl name='uni_solver_iterations' mangled-name='uni_solver_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_iterations@@UNI_0.1'>
      <parameter type-id='6cc12ea6' name='solver'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_solver_sum_of_squares' mangled-name='uni_solver_sum_of_squares' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_sum_of_squares@@UNI_0.1'>
      <parameter type-id='6cc12ea6' name='solver'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_solver_covariance' mangled-name='uni_solver_covariance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_solver_covariance@@UNI_0.1'>
      <parameter type-id='d0176c95' name='solver'/>
      <parameter type-id='a6370261' name='x'/>
      <parameter type-id='7408d286' name='covariance'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-type size-in-bits='64' id='61a2a5fe'>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/scheme/methods.c' language='LANG_C11'>
    <enum-decl name='uni_method_class' id='6a0a7779'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_CLASS_NONE' value='0'/>
      <enumerator name='UNI_CLASS_MEAN_DERIVATIVE' value='1'/>
      <enumerator name='UNI_CLASS_DIFFERENCE_EQUATION' value='2'/>
      <enumerator name='UNI_CLASS_RUNGE_KUTTA' value='3'/>
      <enumerator name='UNI_CLASS_ADAMS' value='4'/>
      <enumerator name='UNI_CLASS_IMPLICIT_ADAMS' value='5'/>
      <enumerator name='UNI_CLASS_ADAPTIVE' value='6'/>
    </enum-decl>
    <typedef-decl name='uni_method_class' type-id='6a0a7779' id='7de2f865'/>
    <function-decl name='uni_method_class_of' mangled-name='uni_method_class_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_method_class_of@@UNI_0.2'>
      <parameter type-id='0d4e3abe' name='method'/>
      <return type-id='7de2f865'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/scheme/scheme.c' language='LANG_C11'>
    <typedef-decl name='uni_scheme' type-id='31071e39' id='c32212c4'/>
    <qualified-type-def type-id='c32212c4' const='yes' id='a9b891b4'/>
    <pointer-type-def type-id='a9b891b4' size-in-bits='64' id='cb8d3bba'/>
    <function-decl name='uni_scheme_states' mangled-name='uni_scheme_states' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_scheme_states@@UNI_PRIVATE_0.2.0'>
      <parameter type-id='cb8d3bba' name='scheme'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <class-decl name='uni_scheme' is-struct='yes' visibility='default' is-declaration-only='yes' id='31071e39'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/constants/estimate.c' language='LANG_C11'>
    <typedef-decl name='uni_estimates' type-id='e30a92f5' id='a10cf86a'/>
    <pointer-type-def type-id='a10cf86a' size-in-bits='64' id='e7ea3ca5'/>
    <pointer-type-def type-id='e7ea3ca5' size-in-bits='64' id='a4bd551d'/>
    <function-decl name='uni_estimate_constants' mangled-name='uni_estimate_constants' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimate_constants@@UNI_0.2'>
      <parameter type-id='a4bd551d' name='estimates'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_estimates' is-struct='yes' visibility='default' is-declaration-only='yes' id='e30a92f5'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/constants/estimates.c' language='LANG_C11'>
    <enum-decl name='uni_estimates_figure' id='cd03ea8b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_ESTIMATES_PREDICTED' value='0'/>
      <enumerator name='UNI_ESTIMATES_OUTLIERS' value='1'/>
      <enumerator name='UNI_ESTIMATES_STARTS' value='2'/>
      <enumerator name='UNI_ESTIMATES_AGREEING_STARTS' value='3'/>
      <enumerator name='UNI_ESTIMATES_PASSES' value='4'/>
      <enumerator name='UNI_ESTIMATES_HELD_OUT_WITHOUT' value='5'/>
      <enumerator name='UNI_ESTIMATES_HELD_OUT_WITH' value='6'/>
    </enum-decl>
    <typedef-decl name='uni_estimates_figure' type-id='cd03ea8b' id='0a62d31f'/>
    <qualified-type-def type-id='a10cf86a' const='yes' id='8038925a'/>
    <pointer-type-def type-id='8038925a' size-in-bits='64' id='490e8650'/>
    <function-decl name='uni_estimates_free' mangled-name='uni_estimates_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_free@@UNI_0.2'>
      <parameter type-id='e7ea3ca5' name='estimates'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_estimates_count' mangled-name='uni_estimates_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_count@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_estimates_name' mangled-name='uni_estimates_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_name@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_estimates_value' mangled-name='uni_estimates_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_value@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_estimates_standard_error' mangled-name='uni_estimates_standard_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_standard_error@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_estimates_correlation' mangled-name='uni_estimates_correlation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_correlation@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='first'/>
      <parameter type-id='b59d7dce' name='second'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_estimates_bound' mangled-name='uni_estimates_bound' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_bound@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_estimates_is_determined' mangled-name='uni_estimates_is_determined' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_is_determined@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='uni_estimates_free_direction' mangled-name='uni_estimates_free_direction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_free_direction@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='a6370261'/>
    </function-decl>
    <function-decl name='uni_estimates_state_count' mangled-name='uni_estimates_state_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_state_count@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_estimates_state_name' mangled-name='uni_estimates_state_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_state_name@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='state'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_estimates_run_count' mangled-name='uni_estimates_run_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_run_count@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='uni_estimates_first_state' mangled-name='uni_estimates_first_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_first_state@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='run'/>
      <parameter type-id='b59d7dce' name='state'/>
      <parameter type-id='7408d286' name='standard_error'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_estimates_remainder' mangled-name='uni_estimates_remainder' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_remainder@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='state'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_estimates_rmse' mangled-name='uni_estimates_rmse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_rmse@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='b59d7dce' name='output'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_estimates_get_figure' mangled-name='uni_estimates_get_figure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_get_figure@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='0a62d31f' name='figure'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='uni_estimates_notices' mangled-name='uni_estimates_notices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_notices@@UNI_0.2'>
      <parameter type-id='490e8650' name='estimates'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='uni_estimates_to_equations' mangled-name='uni_estimates_to_equations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimates_to_equations@@UNI_0.2'>
      <parameter type-id='9b23c9ad' name='text'/>
      <parameter type-id='490e8650' name='estimates'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/constants/realise.c' language='LANG_C11'>
    <function-decl name='uni_model_from_estimates' mangled-name='uni_model_from_estimates' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_from_estimates@@UNI_0.2'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='490e8650' name='estimates'/>
      <parameter type-id='08dbe09f' name='data'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/constants/remainder.c' language='LANG_C11'>
    <function-decl name='uni_estimate_remainder' mangled-name='uni_estimate_remainder' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_estimate_remainder@@UNI_0.2'>
      <parameter type-id='a4bd551d' name='estimates'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='13956559' name='states'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/logs/fit.c' language='LANG_C11'>
    <function-decl name='uni_fit' mangled-name='uni_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_fit@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/systems/learn.c' language='LANG_C11'>
    <function-decl name='uni_learn' mangled-name='uni_learn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_learn@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_train' mangled-name='uni_train' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_train@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='08dbe09f' name='data'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/select/tolerance/assess.c' language='LANG_C11'>
    <pointer-type-def type-id='f9ddc206' size-in-bits='64' id='8418ab44'/>
    <function-decl name='uni_assess' mangled-name='uni_assess' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assess@@UNI_0.2'>
      <parameter type-id='8418ab44' name='assessment'/>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_assess_held_out' mangled-name='uni_assess_held_out' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_assess_held_out@@UNI_0.2'>
      <parameter type-id='8418ab44' name='assessment'/>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/store/store.c' language='LANG_C11'>
    <function-decl name='uni_model_to_text' mangled-name='uni_model_to_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_to_text@@UNI_0.1'>
      <parameter type-id='9b23c9ad' name='text'/>
      <parameter type-id='5910a84a' name='model'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_save' mangled-name='uni_model_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_save@@UNI_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_from_text' mangled-name='uni_model_from_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_from_text@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='80f4b756' name='text'/>
      <parameter type-id='b59d7dce' name='length'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_model_load' mangled-name='uni_model_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_model_load@@UNI_0.1'>
      <parameter type-id='34d87aff' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/truth/patterns.c' language='LANG_C11'>
    <qualified-type-def type-id='0ba3cec3' const='yes' id='52736253'/>
    <pointer-type-def type-id='52736253' size-in-bits='64' id='44a4047b'/>
    <function-decl name='uni_data_from_system' mangled-name='uni_data_from_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_data_from_system@@UNI_0.1'>
      <parameter type-id='ec8ea106' name='data'/>
      <parameter type-id='ec35edc4' name='system'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='44a4047b' name='options'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/truth/plant.c' language='LANG_C11'>
    <typedef-decl name='uni_plant' type-id='af66248f' id='8b34762c'/>
    <pointer-type-def type-id='8b34762c' size-in-bits='64' id='f42370b7'/>
    <pointer-type-def type-id='f42370b7' size-in-bits='64' id='f0ca4727'/>
    <function-decl name='uni_plant_create' mangled-name='uni_plant_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_plant_create@@UNI_0.1'>
      <parameter type-id='f0ca4727' name='plant'/>
      <parameter type-id='ec35edc4' name='system'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_plant_free' mangled-name='uni_plant_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_plant_free@@UNI_0.1'>
      <parameter type-id='f42370b7' name='plant'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='uni_plant_step' mangled-name='uni_plant_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_plant_step@@UNI_0.1'>
      <parameter type-id='f42370b7' name='plant'/>
      <parameter type-id='a0eb0f08' name='t'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='7408d286' name='y'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='a6370261' name='u_next'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_plant_run' mangled-name='uni_plant_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_plant_run@@UNI_0.1'>
      <parameter type-id='f42370b7' name='plant'/>
      <parameter type-id='a0eb0f08' name='t0'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='b59d7dce' name='steps'/>
      <parameter type-id='a6370261' name='y0'/>
      <parameter type-id='a6370261' name='u'/>
      <parameter type-id='b59d7dce' name='ldu'/>
      <parameter type-id='7408d286' name='path'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_plant' is-struct='yes' visibility='default' is-declaration-only='yes' id='af66248f'/>
  </abi-instr>
</abi-corpus>
