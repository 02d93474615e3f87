! Known equations, recorded data, and the options of learning from either.
module uni_systems
  use uni_c
  use uni_support
  implicit none
  private
  public :: uni_equations, uni_driven_equations, share, release

  abstract interface
    ! A right-hand side. It writes NaN outside its domain.
    subroutine uni_equations(t, y, dydt)
      import
      real(dp), intent(in) :: t, y(:)
      real(dp), intent(out) :: dydt(:)
    end subroutine

    subroutine uni_driven_equations(t, y, u, dydt)
      import
      real(dp), intent(in) :: t, y(:), u(:)
      real(dp), intent(out) :: dydt(:)
    end subroutine
  end interface

  ! What C is given as `user`. It lives as long as its system, or any model of that.
  type, public :: right_hand_side
    procedure(uni_equations), pointer, nopass :: free => null()
    procedure(uni_driven_equations), pointer, nopass :: driven => null()
    integer :: states = 0, inputs = 0, users = 1
  end type

  type, public :: uni_system
    type(c_ptr) :: handle = c_null_ptr
    type(right_hand_side), pointer :: rhs => null()
  contains
    procedure :: create => system_create, create_driven, load => system_load, from_text
    procedure :: set_state, set_input, set_start, set_span, set_time
    procedure :: free => system_free
  end type

  type, public :: uni_data
    type(c_ptr) :: handle = c_null_ptr
    integer, private :: outputs = 0, inputs = 0
  contains
    procedure :: create => data_create, add_run, add_stamped_run
    procedure :: free => data_free
  end type

  ! Options need no create(). Each is set by the name and the value that the command takes.
  type, public :: uni_options
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure, private :: set_text, set_real, set_integer, set_logical
    generic :: set => set_text, set_real, set_integer, set_logical
    procedure :: set_states
    procedure :: free => options_free
  end type

contains

  recursive integer(c_int) function evaluate(t, y, u, dydt, user) bind(c, name='')
    real(c_double), value :: t
    real(c_double), intent(in) :: y(*), u(*)
    real(c_double), intent(out) :: dydt(*)
    type(c_ptr), value :: user
    type(right_hand_side), pointer :: f
    call c_f_pointer(user, f)
    if (associated(f%free)) then
      call f%free(t, y(:f%states), dydt(:f%states))
    else
      call f%driven(t, y(:f%states), u(:f%inputs), dydt(:f%states))
    end if
    evaluate = 0
  end function

  subroutine share(copy, rhs)
    type(right_hand_side), pointer, intent(out) :: copy
    type(right_hand_side), pointer, intent(in) :: rhs
    copy => rhs
    if (associated(copy)) copy%users = copy%users + 1
  end subroutine

  subroutine release(rhs)
    type(right_hand_side), pointer, intent(inout) :: rhs
    if (.not. associated(rhs)) return
    rhs%users = rhs%users - 1
    if (rhs%users == 0) deallocate (rhs)
    nullify (rhs)
  end subroutine

  subroutine create_around(self, rhs, stat, errmsg)
    class(uni_system), intent(inout) :: self
    type(right_hand_side), intent(in) :: rhs
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    allocate (self%rhs, source=rhs)
    call check(uni_system_create_driven(self%handle, int(rhs%states, sz), int(rhs%inputs, sz), &
                                        c_funloc(evaluate), c_loc(self%rhs)), stat, errmsg)
  end subroutine

  subroutine system_create(self, states, f, stat, errmsg)
    class(uni_system), intent(inout) :: self
    integer, intent(in) :: states
    procedure(uni_equations) :: f
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call create_around(self, right_hand_side(free=f, states=states), stat, errmsg)
  end subroutine

  subroutine create_driven(self, states, inputs, f, stat, errmsg)
    class(uni_system), intent(inout) :: self
    integer, intent(in) :: states, inputs
    procedure(uni_driven_equations) :: f
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call create_around(self, right_hand_side(driven=f, states=states, inputs=inputs), stat, errmsg)
  end subroutine

  subroutine system_load(self, path, stat, errmsg)
    class(uni_system), intent(inout) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call check(uni_system_load(self%handle, to_c(path)), stat, errmsg)
  end subroutine

  subroutine from_text(self, text, stat, errmsg)
    class(uni_system), intent(inout) :: self
    character(*), intent(in) :: text
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%free()
    call check(uni_system_from_text(self%handle, text, len(text, sz), to_c('equations')), &
               stat, errmsg)
  end subroutine

  subroutine set_state(self, index, name, low, high, stat, errmsg)
    class(uni_system), intent(inout) :: self
    integer, intent(in) :: index
    character(*), intent(in) :: name
    real(dp), intent(in) :: low, high
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_system_set_state(self%handle, channel(index), to_c(name), low, high), &
               stat, errmsg)
  end subroutine

  subroutine set_input(self, index, name, low, high, stat, errmsg)
    class(uni_system), intent(inout) :: self
    integer, intent(in) :: index
    character(*), intent(in) :: name
    real(dp), intent(in) :: low, high
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_system_set_input(self%handle, channel(index), to_c(name), low, high), &
               stat, errmsg)
  end subroutine

  subroutine set_start(self, index, low, high, stat, errmsg)
    class(uni_system), intent(inout) :: self
    integer, intent(in) :: index
    real(dp), intent(in) :: low, high
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_system_set_start(self%handle, channel(index), low, high), stat, errmsg)
  end subroutine

  subroutine set_span(self, span, stat, errmsg)
    class(uni_system), intent(inout) :: self
    real(dp), intent(in) :: span
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_system_set_span(self%handle, span), stat, errmsg)
  end subroutine

  subroutine set_time(self, low, high, stat, errmsg)
    class(uni_system), intent(inout) :: self
    real(dp), intent(in) :: low, high
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(uni_system_set_time(self%handle, low, high), stat, errmsg)
  end subroutine

  subroutine system_free(self)
    class(uni_system), intent(inout) :: self
    call uni_system_free(self%handle)
    call release(self%rhs)
    self%handle = c_null_ptr
  end subroutine

  ! An empty set of runs, with the names of its outputs and of any inputs.
  subroutine data_create(self, outputs, inputs, stat, errmsg)
    class(uni_data), intent(inout) :: self
    character(*), intent(in) :: outputs(:)
    character(*), intent(in), optional :: inputs(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status
    integer :: i
    call self%free()
    self%outputs = size(outputs)
    self%inputs = 0
    if (present(inputs)) self%inputs = size(inputs)
    status = uni_data_create(self%handle, int(self%outputs, sz), int(self%inputs, sz))
    do i = 1, self%outputs
      if (status == UNI_OK) &
        status = uni_data_set_output_name(self%handle, channel(i), to_c(outputs(i)))
    end do
    do i = 1, self%inputs
      if (status == UNI_OK) &
        status = uni_data_set_input_name(self%handle, channel(i), to_c(inputs(i)))
    end do
    call check(status, stat, errmsg)
  end subroutine

  ! y and u have a column for each row of the log. NaN marks a missing value.
  subroutine add_run(self, dt, y, u, stat, errmsg)
    class(uni_data), intent(inout) :: self
    real(dp), intent(in) :: dt
    real(dp), intent(in), contiguous, target :: y(:, :)
    real(dp), intent(in), contiguous, target, optional :: u(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (run_mismatch(self, size(y, 2), y, u, stat, errmsg)) return
    call check(uni_data_add_run(self%handle, size(y, 2, sz), dt, matrix(y), size(y, 1, sz), &
                                matrix(u), int(rows(u), sz)), stat, errmsg)
  end subroutine

  subroutine add_stamped_run(self, t, y, u, stat, errmsg)
    class(uni_data), intent(inout) :: self
    real(dp), intent(in), contiguous, target :: t(:), y(:, :)
    real(dp), intent(in), contiguous, target, optional :: u(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (run_mismatch(self, size(t), y, u, stat, errmsg)) return
    call check(uni_data_add_stamped_run(self%handle, size(t, 1, sz), vector(t), matrix(y), &
                                        size(y, 1, sz), matrix(u), int(rows(u), sz)), stat, errmsg)
  end subroutine

  logical function run_mismatch(self, count, y, u, stat, errmsg)
    class(uni_data), intent(in) :: self
    integer, intent(in) :: count
    real(dp), intent(in) :: y(:, :)
    real(dp), intent(in), optional :: u(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    run_mismatch = mismatch([character(12) :: 'outputs', 'inputs', 'instants', 'columns of u'], &
                            [rows(y), rows(u), size(y, 2), columns(u, count, .false.)], &
                            [self%outputs, self%inputs, count, count], stat, errmsg)
  end function

  subroutine data_free(self)
    class(uni_data), intent(inout) :: self
    call uni_data_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  integer(c_int) function prepared(self)
    class(uni_options), intent(inout) :: self
    prepared = UNI_OK
    if (.not. c_associated(self%handle)) prepared = uni_options_create(self%handle)
  end function

  subroutine set_text(self, name, value, stat, errmsg)
    class(uni_options), intent(inout) :: self
    character(*), intent(in) :: name, value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status
    status = prepared(self)
    if (status == UNI_OK) status = uni_options_set(self%handle, to_c(name), to_c(value))
    call check(status, stat, errmsg)
  end subroutine

  subroutine set_real(self, name, value, stat, errmsg)
    class(uni_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(dp), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(32) :: text
    write (text, '(es25.17e3)') value
    call self%set(name, adjustl(text), stat, errmsg)
  end subroutine

  subroutine set_integer(self, name, value, stat, errmsg)
    class(uni_options), intent(inout) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(32) :: text
    write (text, '(i0)') value
    call self%set(name, text, stat, errmsg)
  end subroutine

  subroutine set_logical(self, name, value, stat, errmsg)
    class(uni_options), intent(inout) :: self
    character(*), intent(in) :: name
    logical, intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%set(name, merge('yes', 'no ', value), stat, errmsg)
  end subroutine

  ! The region to learn: a column of y and of u for each state that a host has dumped.
  subroutine set_states(self, y, u, stat, errmsg)
    class(uni_options), intent(inout) :: self
    real(dp), intent(in), contiguous, target :: y(:, :)
    real(dp), intent(in), contiguous, target, optional :: u(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status
    if (mismatch(['columns of u'], [columns(u, size(y, 2), .false.)], [size(y, 2)], stat, errmsg)) &
      return
    status = prepared(self)
    if (status == UNI_OK) &
      status = uni_options_set_states(self%handle, size(y, 1, sz), int(rows(u), sz), &
                                      size(y, 2, sz), c_null_ptr, matrix(y), matrix(u))
    call check(status, stat, errmsg)
  end subroutine

  subroutine options_free(self)
    class(uni_options), intent(inout) :: self
    call uni_options_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

end module uni_systems
