! The stepper, the observer and the controller. Each serves one thread, and needs its model to
! outlive it.
module uni_workspaces
  use uni_c
  use uni_support
  use uni_models
  implicit none
  private

  type, abstract :: workspace
    type(c_ptr) :: handle = c_null_ptr
    integer, private :: outputs = 0, inputs = 0, states = 0
  end type

  type, public, extends(workspace) :: uni_stepper
  contains
    procedure :: create => stepper_create, start, step => stepper_step, output, run_batch
    procedure :: free => stepper_free
  end type

  type, public, extends(workspace) :: uni_observer
  contains
    procedure :: create => observer_create, update, forecast
    procedure :: free => observer_free
  end type

  type, public, extends(workspace) :: uni_controller
  contains
    procedure :: create => controller_create, set_setpoint, set_input_limits, set_output_limits
    procedure :: step => controller_step
    procedure :: free => controller_free
  end type

contains

  subroutine measure(self, model)
    class(workspace), intent(inout) :: self
    type(uni_model), intent(in) :: model
    self%outputs = model%output_count()
    self%inputs = model%input_count()
    self%states = model%state_count()
  end subroutine

  logical function misfit(self, outputs, inputs, states, stat, errmsg)
    class(workspace), intent(in) :: self
    integer, intent(in) :: outputs, inputs, states
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    misfit = mismatch(['outputs', 'inputs ', 'states '], [outputs, inputs, states], &
                      [self%outputs, self%inputs, self%states], stat, errmsg)
  end function

  ! Batches are spread over `threads`: by default one.
  subroutine stepper_create(self, model, threads, stat, errmsg)
    class(uni_stepper), intent(inout) :: self
    type(uni_model), intent(in) :: model
    integer, intent(in), optional :: threads
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status
    call self%free()
    call measure(self, model)
    status = uni_stepper_create(self%handle, model%handle)
    if (status == UNI_OK .and. present(threads)) &
      status = uni_stepper_set_threads(self%handle, int(threads, sz))
    call check(status, stat, errmsg)
  end subroutine

  ! Fills the state x, of model%state_count() values, from the outputs y.
  subroutine start(self, t, dt, y, x, u, stat, errmsg)
    class(uni_stepper), intent(inout) :: self
    real(dp), intent(in) :: t, dt
    real(dp), intent(in), contiguous, target :: y(:)
    real(dp), intent(out), contiguous, target :: x(:)
    real(dp), intent(in), contiguous, target, optional :: u(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (misfit(self, size(y), length(u), size(x), stat, errmsg)) return
    call check(uni_stepper_start(self%handle, t, dt, vector(y), vector(u), vector(x)), stat, errmsg)
  end subroutine

  ! Advances x in place. `outside` tells whether it started outside the trained region.
  subroutine stepper_step(self, t, dt, x, u, outside, stat, errmsg)
    class(uni_stepper), intent(inout) :: self
    real(dp), intent(in) :: t, dt
    real(dp), intent(inout), contiguous, target :: x(:)
    real(dp), intent(in), contiguous, target, optional :: u(:)
    logical, intent(out), optional :: outside
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_signed_char), target :: flag
    if (misfit(self, self%outputs, length(u), size(x), stat, errmsg)) return
    flag = 0
    call check(uni_stepper_step(self%handle, t, dt, vector(x), vector(u), c_null_ptr, &
                                c_loc(flag)), stat, errmsg)
    if (present(outside)) outside = flag /= 0
  end subroutine

  subroutine output(self, t, x, y, u, stat, errmsg)
    class(uni_stepper), intent(inout) :: self
    real(dp), intent(in) :: t
    real(dp), intent(in), contiguous, target :: x(:)
    real(dp), intent(out), contiguous, target :: y(:)
    real(dp), intent(in), contiguous, target, optional :: u(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (misfit(self, size(y), length(u), size(x), stat, errmsg)) return
    call check(uni_stepper_output(self%handle, t, vector(x), vector(u), vector(y)), stat, errmsg)
  end subroutine

  ! Advances each column of y in place by `steps` (default 1), under its own column of u or one for
  ! all. A section such as y(2:9, :) is not copied; one with gaps inside its columns is.
  subroutine run_batch(self, t, dt, y, u, steps, outside, stat, errmsg)
    class(uni_stepper), intent(inout) :: self
    real(dp), intent(in) :: t, dt
    real(dp), intent(inout), target :: y(:, :)
    real(dp), intent(in), contiguous, target, optional :: u(:, :)
    integer, intent(in), optional :: steps
    logical, intent(out), optional :: outside(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(dp), pointer :: states(:, :)
    real(dp), allocatable, target :: packed(:, :)
    integer(c_signed_char), allocatable, target :: flags(:)
    type(c_ptr) :: flagged
    integer :: count, flag_count
    count = size(y, 2)
    flag_count = count
    if (present(outside)) flag_count = size(outside)
    if (mismatch([character(12) :: 'outputs', 'inputs', 'columns of u', 'flags'], &
                 [rows(y), rows(u), columns(u, count, .true.), flag_count], &
                 [self%outputs, self%inputs, count, count], stat, errmsg)) return
    if (present(stat)) stat = UNI_OK
    if (count == 0) return
    flagged = c_null_ptr
    if (present(outside)) then
      allocate (flags(count), source=0_c_signed_char)
      flagged = c_loc(flags)
    end if
    states => y
    if (leading_in_place(y) == 0) then
      allocate (packed, source=y)
      states => packed
    end if
    call check(uni_stepper_run_batch(self%handle, t, dt, count_or(steps, 1), int(count, sz), &
                                     matrix(states), leading_in_place(states), matrix(u), &
                                     leading(u), flagged), stat, errmsg)
    if (allocated(packed)) y = packed
    if (present(outside)) outside = flags /= 0
  end subroutine

  subroutine stepper_free(self)
    class(uni_stepper), intent(inout) :: self
    call uni_stepper_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine observer_create(self, model, stat, errmsg)
    class(uni_observer), intent(inout) :: self
    type(uni_model), intent(in) :: model
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call measure(self, model)
    call check(uni_observer_create(self%handle, model%handle), stat, errmsg)
  end subroutine

  ! Takes one row of a log, and gives the estimate of the state in x.
  subroutine update(self, t, y, u, x, stat, errmsg)
    class(uni_observer), intent(inout) :: self
    real(dp), intent(in) :: t
    real(dp), intent(in), contiguous, target :: y(:)
    real(dp), intent(in), contiguous, target, optional :: u(:)
    real(dp), intent(out), optional :: x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(dp), pointer :: estimate(:)
    integer(c_int) :: status
    if (misfit(self, size(y), length(u), merge(length(x), self%states, present(x)), stat, errmsg)) &
      return
    status = uni_observer_update(self%handle, t, vector(y), vector(u))
    call check(status, stat, errmsg)
    if (status /= UNI_OK .or. .not. present(x)) return
    call c_f_pointer(uni_observer_state(self%handle), estimate, [self%states])
    x = estimate
  end subroutine

  ! Fills a column of y for each step to come. u has as many columns, or one; by default the last.
  subroutine forecast(self, y, u, stat, errmsg)
    class(uni_observer), intent(inout) :: self
    real(dp), intent(out), contiguous, target :: y(:, :)
    real(dp), intent(in), contiguous, target, optional :: u(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: inputs
    inputs = merge(rows(u), self%inputs, present(u))
    if (mismatch([character(12) :: 'outputs', 'inputs', 'columns of u'], &
                 [rows(y), inputs, columns(u, size(y, 2), .true.)], &
                 [self%outputs, self%inputs, size(y, 2)], stat, errmsg)) return
    call check(uni_observer_forecast(self%handle, size(y, 2, sz), matrix(u), leading(u), &
                                     matrix(y)), stat, errmsg)
  end subroutine

  subroutine observer_free(self)
    class(uni_observer), intent(inout) :: self
    call uni_observer_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! By default the structure is UNI_CONTROL_PREDICTIVE, and the horizon is chosen.
  subroutine controller_create(self, model, structure, horizon, stat, errmsg)
    class(uni_controller), intent(inout) :: self
    type(uni_model), intent(in) :: model
    integer, intent(in), optional :: structure, horizon
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call measure(self, model)
    call check(uni_controller_create(self%handle, model%handle, &
                                     int(count_or(structure, UNI_CONTROL_PREDICTIVE), c_int), &
                                     count_or(horizon, 0)), stat, errmsg)
  end subroutine

  subroutine set_setpoint(self, y, stat, errmsg)
    class(uni_controller), intent(inout) :: self
    real(dp), intent(in), contiguous, target :: y(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (misfit(self, size(y), self%inputs, self%states, stat, errmsg)) return
    call check(uni_controller_set_setpoint(self%handle, vector(y)), stat, errmsg)
  end subroutine

  ! Of one input or, by default, of all.
  subroutine set_input_limits(self, low, high, input, stat, errmsg)
    class(uni_controller), intent(inout) :: self
    real(dp), intent(in) :: low, high
    integer, intent(in), optional :: input
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_controller_set_input_limits(self%handle, channel(input), low, high), &
               stat, errmsg)
  end subroutine

  subroutine set_output_limits(self, low, high, output, stat, errmsg)
    class(uni_controller), intent(inout) :: self
    real(dp), intent(in) :: low, high
    integer, intent(in), optional :: output
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_controller_set_output_limits(self%handle, channel(output), low, high), &
               stat, errmsg)
  end subroutine

  ! Takes the outputs y measured at t, and gives the inputs to hold. `alerts` has UNI_ALERT_ bits.
  subroutine controller_step(self, t, y, u, alerts, stat, errmsg)
    class(uni_controller), intent(inout) :: self
    real(dp), intent(in) :: t
    real(dp), intent(in), contiguous, target :: y(:)
    real(dp), intent(out), contiguous, target :: u(:)
    integer, intent(out), optional :: alerts
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int), target :: bits
    if (misfit(self, size(y), size(u), self%states, stat, errmsg)) return
    bits = 0
    call check(uni_controller_step(self%handle, t, vector(y), vector(u), c_loc(bits)), stat, errmsg)
    if (present(alerts)) alerts = bits
  end subroutine

  subroutine controller_free(self)
    class(uni_controller), intent(inout) :: self
    call uni_controller_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

end module uni_workspaces
