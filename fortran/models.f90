! A model: making it, its file, and its runs from a start or along a log.
module uni_models
  use uni_c
  use uni_support
  use uni_systems
  implicit none
  private

  type, public :: uni_model
    type(c_ptr) :: handle = c_null_ptr
    type(right_hand_side), pointer, private :: rhs => null()
  contains
    procedure :: learn, from_system, fit, load, save
    procedure :: output_count, input_count, state_count, output_name, input_name, dt, describe
    procedure :: simulate, predict
    procedure :: free => model_free
  end type

contains

  type(c_ptr) function handle_of(options)
    type(uni_options), intent(in), optional :: options
    handle_of = c_null_ptr
    if (present(options)) handle_of = options%handle
  end function

  subroutine learn(self, system, dt, options, stat, errmsg)
    class(uni_model), intent(inout) :: self
    type(uni_system), intent(in) :: system
    real(dp), intent(in) :: dt
    type(uni_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call share(self%rhs, system%rhs)
    call check(uni_learn(self%handle, system%handle, dt, handle_of(options)), stat, errmsg)
  end subroutine

  ! Nothing is learnt: the equations are stepped by the explicit method of the options.
  subroutine from_system(self, system, dt, substeps, options, stat, errmsg)
    class(uni_model), intent(inout) :: self
    type(uni_system), intent(in) :: system
    real(dp), intent(in) :: dt
    integer, intent(in), optional :: substeps
    type(uni_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call share(self%rhs, system%rhs)
    call check(uni_model_from_system(self%handle, system%handle, dt, count_or(substeps, 0), &
                                     handle_of(options)), stat, errmsg)
  end subroutine

  subroutine fit(self, data, options, stat, errmsg)
    class(uni_model), intent(inout) :: self
    type(uni_data), intent(in) :: data
    type(uni_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call check(uni_fit(self%handle, data%handle, handle_of(options)), stat, errmsg)
  end subroutine

  ! A model that calls a Fortran right-hand side needs its system again.
  subroutine load(self, path, system, stat, errmsg)
    class(uni_model), intent(inout) :: self
    character(*), intent(in) :: path
    type(uni_system), intent(in), optional :: system
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status
    call self%free()
    status = uni_model_load(self%handle, to_c(path))
    if (status == UNI_OK .and. present(system)) then
      call share(self%rhs, system%rhs)
      status = uni_model_bind_system(self%handle, system%handle)
    end if
    call check(status, stat, errmsg)
  end subroutine

  subroutine save(self, path, stat, errmsg)
    class(uni_model), intent(in) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_model_save(self%handle, to_c(path)), stat, errmsg)
  end subroutine

  integer function output_count(self)
    class(uni_model), intent(in) :: self
    output_count = int(uni_model_output_count(self%handle))
  end function

  integer function input_count(self)
    class(uni_model), intent(in) :: self
    input_count = int(uni_model_input_count(self%handle))
  end function

  integer function state_count(self)
    class(uni_model), intent(in) :: self
    state_count = int(uni_model_state_count(self%handle))
  end function

  function output_name(self, index)
    class(uni_model), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: output_name
    output_name = from_c(uni_model_output_name(self%handle, channel(index)))
  end function

  function input_name(self, index)
    class(uni_model), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: input_name
    input_name = from_c(uni_model_input_name(self%handle, channel(index)))
  end function

  real(dp) function dt(self)
    class(uni_model), intent(in) :: self
    dt = uni_model_dt(self%handle)
  end function

  ! The structure in words, and then the notices of training.
  function describe(self)
    class(uni_model), intent(in) :: self
    character(:), allocatable :: describe
    type(c_ptr) :: text
    text = c_null_ptr
    call check(uni_model_describe(text, self%handle))
    describe = from_c(text)//from_c(uni_model_notices(self%handle))
    call uni_text_free(text)
  end function

  ! Fills path from y0 at t = 0, a column for each step of dt, which is by default the model's.
  ! u has as many columns, or one for all.
  subroutine simulate(self, y0, path, u, dt, stat, errmsg)
    class(uni_model), intent(in) :: self
    real(dp), intent(in), contiguous, target :: y0(:)
    real(dp), intent(out), contiguous, target :: path(:, :)
    real(dp), intent(in), contiguous, target, optional :: u(:, :)
    real(dp), intent(in), optional :: dt
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: stepper
    integer(c_int) :: status
    real(dp) :: step
    integer :: count
    count = max(size(path, 2), 1)
    if (mismatch([character(15) :: 'starting values', 'rows of path', 'columns of path', 'inputs', &
                  'columns of u'], [size(y0), shape(path), rows(u), columns(u, count, .true.)], &
                 [self%output_count(), self%output_count(), count, self%input_count(), count], &
                 stat, errmsg)) return
    step = self%dt()
    if (present(dt)) step = dt
    stepper = c_null_ptr
    status = uni_stepper_create(stepper, self%handle)
    if (status == UNI_OK) &
      status = uni_stepper_run(stepper, 0.0_dp, step, count - 1_sz, vector(y0), matrix(u), &
                               leading(u), matrix(path), c_null_ptr)
    call uni_stepper_free(stepper)
    call check(status, stat, errmsg)
  end subroutine

  ! The outputs along a run of the data (default 1), after `warmup` rows: freely or `ahead` steps,
  ! and for `beyond` rows past its end. lower and upper are the 90% intervals of a fitted model.
  subroutine predict(self, data, warmup, y, lower, upper, ahead, beyond, run, stat, errmsg)
    class(uni_model), intent(in) :: self
    type(uni_data), intent(in) :: data
    integer, intent(in) :: warmup
    real(dp), intent(out), allocatable :: y(:, :)
    real(dp), intent(out), allocatable, optional :: lower(:, :), upper(:, :)
    integer, intent(in), optional :: ahead, beyond, run
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: predictor
    integer(c_int) :: status
    predictor = c_null_ptr
    status = uni_predictor_create(predictor, self%handle)
    if (status == UNI_OK) status = uni_predictor_set_warmup(predictor, int(warmup, sz))
    if (status == UNI_OK) status = uni_predictor_set_ahead(predictor, count_or(ahead, 0))
    if (status == UNI_OK) status = uni_predictor_set_beyond(predictor, count_or(beyond, 0))
    if (status == UNI_OK) status = uni_predictor_run(predictor, data%handle, count_or(run, 1) - 1)
    call copy(uni_predictor_outputs(predictor), y)
    if (present(lower)) call copy(uni_predictor_lower(predictor), lower)
    if (present(upper)) call copy(uni_predictor_upper(predictor), upper)
    call uni_predictor_free(predictor)
    call check(status, stat, errmsg)
  contains
    subroutine copy(from, to)
      type(c_ptr), intent(in) :: from
      real(dp), intent(out), allocatable :: to(:, :)
      real(dp), pointer :: values(:, :)
      if (.not. c_associated(from)) return
      call c_f_pointer(from, values, [self%output_count(), int(uni_predictor_rows(predictor))])
      allocate (to, source=values)
    end subroutine
  end subroutine

  subroutine model_free(self)
    class(uni_model), intent(inout) :: self
    call uni_model_free(self%handle)
    call release(self%rhs)
    self%handle = c_null_ptr
  end subroutine

end module uni_models
