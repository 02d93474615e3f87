! libuni from Fortran: gfortran pendulum.f90 $(pkg-config --libs uni)
module pendulum_equations
  use iso_c_binding
  implicit none
contains
  integer(c_int) function rhs(t, y, dydt, user) bind(c)
    real(c_double), value :: t
    real(c_double) :: y(2), dydt(2)
    type(c_ptr), value :: user
    dydt = [y(2), -9.81d0*sin(y(1))]
    rhs = 0
  end function
end module

program pendulum
  use pendulum_equations
  implicit none
  interface
    integer(c_int) function uni_system_create(system, states, rhs, user) bind(c)
      import
      type(c_ptr) :: system
      integer(c_size_t), value :: states
      type(c_funptr), value :: rhs
      type(c_ptr), value :: user
    end function
    integer(c_int) function uni_system_set_state(system, index, name, low, high) bind(c)
      import
      type(c_ptr), value :: system, name
      integer(c_size_t), value :: index
      real(c_double), value :: low, high
    end function
    integer(c_int) function uni_learn(model, system, dt, options) bind(c)
      import
      type(c_ptr) :: model
      type(c_ptr), value :: system, options
      real(c_double), value :: dt
    end function
    integer(c_int) function uni_simulate(model, dt, steps, y0, u, path, outside) bind(c)
      import
      type(c_ptr), value :: model, u, outside
      real(c_double), value :: dt
      integer(c_size_t), value :: steps
      real(c_double) :: y0(*), path(*)
    end function
    subroutine uni_model_free(model) bind(c)
      import
      type(c_ptr), value :: model
    end subroutine
    subroutine uni_system_free(system) bind(c)
      import
      type(c_ptr), value :: system
    end subroutine
  end interface

  type(c_ptr), parameter :: none = c_null_ptr
  type(c_ptr) :: system, model
  real(c_double) :: path(2, 0:20)

  if (uni_system_create(system, 2_c_size_t, c_funloc(rhs), none) /= 0) error stop 'create'
  if (uni_system_set_state(system, 0_c_size_t, none, -1.5d0, 1.5d0) /= 0) error stop 'theta'
  if (uni_system_set_state(system, 1_c_size_t, none, -3d0, 3d0) /= 0) error stop 'omega'
  if (uni_learn(model, system, 0.1d0, none) /= 0) error stop 'learn'
  if (uni_simulate(model, 0.1d0, 20_c_size_t, [0.5d0, 0d0], none, path, none) /= 0) error stop 'run'
  print '(a, f7.4)', 'theta(2) =', path(1, 20)
  call uni_model_free(model)
  call uni_system_free(system)
  if (abs(path(1, 20) - 0.49663d0) > 1d-4) error stop 'wrong angle'
end program
