! The module uni: shapes, sections, errors, and the life of a right-hand side.
module lags
  implicit none
  double precision, parameter :: dt = 0.1d0
contains
  ! a' = u - a and b' = -2 b, whose steps are known.
  subroutine equations(t, y, u, dydt)
    double precision, intent(in) :: t, y(:), u(:)
    double precision, intent(out) :: dydt(:)
    dydt = [u(1) - y(1), -2*y(2) + 0*t]
  end subroutine

  elemental double precision function next_a(a, u)
    double precision, intent(in) :: a, u
    next_a = u + (a - u)*exp(-dt)
  end function

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'failed: ', what
    error stop 2
  end subroutine
end module

program test
  use, intrinsic :: iso_c_binding
  use uni
  use lags
  implicit none
  type(uni_system) :: system
  type(uni_model) :: model
  type(uni_stepper) :: stepper
  character(200) :: message
  integer :: stat

  call system%create_driven(2, 1, equations)
  call system%set_state(1, 'a', -5d0, 5d0)
  call system%set_state(2, 'b  ', -5d0, 5d0)
  call system%set_input(1, 'u', -5d0, 5d0)
  call model%from_system(system, dt, substeps=8)
  call model%save('lags.json')
  call model%load('lags.json', system)
  call system%free() ! the model keeps the right-hand side
  call stepper%create(model)
  if (command_argument_count() > 0) call model%load('absent.json')

  call takes_sections()
  call refuses_mistakes()
  call stepper%free()
  call goes_from_a_log_to_a_loop()
  call model%free()

contains

  subroutine takes_sections()
    double precision :: cells(5, 4), u(1, 4), x(2), path(2, 0:3)
    logical :: outside(4), left
    u(1, :) = [0d0, 1d0, 2d0, 3d0]
    cells = 1
    cells(2, 4) = 9
    call stepper%run_batch(0d0, dt, cells(2:3, :), u, outside=outside)
    call expect(all(abs(cells(2, :) - next_a([1d0, 1d0, 1d0, 9d0], u(1, :))) < 1d-6), 'block')
    call expect(all(abs(cells([1, 4, 5], :) - 1) < tiny(dt)), 'rows beside the block')
    call expect(all(outside .eqv. [.false., .false., .false., .true.]), 'flags')
    cells = 1
    call stepper%run_batch(0d0, dt, cells(1:5:4, 4:1:-3), u(:, 3:3), steps=2)
    call expect(all(abs(cells(5, [1, 4]) - exp(-4*dt)) < 1d-6), 'strides')
    call expect(all(abs(cells(:, 2:3) - 1) < tiny(dt)), 'columns between the strides')

    call stepper%start(0d0, dt, [9d0, 1d0], x, [0d0])
    call stepper%step(0d0, dt, x, [0d0], left)
    call expect(left .and. abs(x(1) - next_a(9d0, 0d0)) < 1d-6, 'single step')
    call model%simulate([1d0, 1d0], path, u)
    call expect(abs(path(1, 2) - next_a(next_a(1d0, 0d0), 1d0)) < 1d-6, 'path')
    call expect(model%output_name(2)//'.' == 'b.', 'names')
    call expect(uni_model_method(model%handle) == UNI_METHOD_RK4, 'the C interface')
  end subroutine

  subroutine refuses_mistakes()
    type(uni_options) :: options
    double precision :: three(3, 2), two(2, 2)
    three = 0
    two = 0
    call stepper%run_batch(0d0, dt, three, stat=stat, errmsg=message)
    call expect(stat == UNI_ERR_ARGUMENT .and. index(message, 'outputs is 3') > 0, 'rows')
    call stepper%run_batch(0d0, dt, two, stat=stat, errmsg=message)
    call expect(index(message, 'inputs is 0') > 0, 'absent inputs')
    call options%set('method', 'magic', stat, message)
    call expect(stat == UNI_ERR_ARGUMENT .and. index(message, 'rk4') > 0, 'the message from C')
    call options%set('forward-only', .true., stat)
    call expect(stat == UNI_OK, 'a flag')
    call options%free()
  end subroutine

  subroutine goes_from_a_log_to_a_loop()
    type(uni_data) :: data
    type(uni_options) :: options
    type(uni_observer) :: observer
    type(uni_controller) :: controller
    double precision :: y(1, 200), u(1, 200), a(1), applied(1), future(1, 200)
    double precision, allocatable :: predicted(:, :), upper(:, :)
    integer :: k
    u(1, :) = [(sin(1.7d0*floor(k/12d0)), k=1, 200)]
    y = 0
    do k = 1, 199
      y(:, k + 1) = next_a(y(:, k), u(:, k))
    end do
    call data%create(['a'], ['u'])
    call data%add_run(dt, y, u)
    call options%set('approximator', 'linear')
    call options%set('effort', 0.02d0)
    call options%set('seed', 3)
    call model%fit(data, options)
    call expect(len(model%describe()) > 10, 'description')
    call model%predict(data, 10, predicted, upper=upper, beyond=5)
    call expect(size(upper, 2) == 205 .and. all(abs(predicted(:, 11:200) - y(:, 11:)) < 1d-3), 'run')

    call observer%create(model)
    call observer%update(0d0, [0d0], [0d0])
    call observer%forecast(future, reshape([0.5d0], [1, 1]))
    call expect(abs(future(1, 200) - 0.5d0) < 1d-2, 'forecast')
    call controller%create(model)
    call controller%set_setpoint([0.9d0])
    call controller%set_input_limits(-0.4d0, 0.4d0, input=1)
    a = 0
    do k = 0, 99
      call controller%step(k*dt, a, applied)
      a = next_a(a, applied)
    end do
    call expect(abs(a(1) - 0.4d0) < 1d-3, 'the loop ends at its limit')
    call controller%free()
    call observer%free()
    call options%free()
    call data%free()
  end subroutine
end program
