module equations
contains
  subroutine pendulum(t, y, dydt)
    double precision, intent(in) :: t, y(:)
    double precision, intent(out) :: dydt(:)
    dydt = [y(2), -9.81d0*sin(y(1))]
  end subroutine
end module

program swing
  use equations
  use uni
  type(uni_system) :: system
  type(uni_model) :: model
  double precision :: path(2, 0:20)
  call system%create(2, pendulum)
  call system%set_state(1, 'theta', -1.5d0, 1.5d0)
  call system%set_state(2, 'omega', -3d0, 3d0)
  call model%learn(system, 0.1d0)
  call model%simulate([0.5d0, 0d0], path)
  print '(a, f7.4)', 'theta(2) =', path(1, 20)
  call model%free()
  call system%free()
end program
