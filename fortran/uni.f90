! libuni for Fortran: types with assumed-shape arrays, and all of the C interface beside them.
!
! - A type-bound procedure has the meaning of its C function: stepper%run_batch() is
!   uni_stepper_run_batch(). Any other C function takes an object's %handle.
! - A state or an instant is a column. Channels count from 1. Shapes are checked.
! - A failure stops the program with its message, unless `stat` is given. That then gets UNI_OK or a
!   UNI_ERR_ status, and `errmsg` the message.
! - Call free() on each object. Making an object again frees what it held. Assignment copies the
!   handle and not the object.
module uni
  use uni_c
  use uni_support, only: uni_check => check, uni_string => from_c
  use uni_systems, only: uni_data, uni_driven_equations, uni_equations, uni_options, uni_system
  use uni_models
  use uni_workspaces
  implicit none
end module uni
