! Errors, strings and arrays between Fortran and C. It is private to the other modules.
module uni_support
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use uni_c, only: UNI_ALL, UNI_ERR_ARGUMENT, UNI_OK, c_last_error => uni_last_error
  implicit none

  integer, parameter :: dp = c_double, sz = c_size_t

  interface
    pure function strlen(string) bind(c)
      import
      type(c_ptr), value :: string
      integer(c_size_t) :: strlen
    end function
  end interface

contains

  function from_c(string) result(text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    text = ''
    if (.not. c_associated(string)) return
    call c_f_pointer(string, letters, [strlen(string)])
    text = repeat(' ', size(letters))
    do i = 1, size(letters)
      text(i:i) = letters(i)
    end do
  end function

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c
    to_c = trim(text)//c_null_char
  end function

  ! As for allocate: a failure stops the program, unless stat is there to take it.
  subroutine fail(status, message, stat, errmsg)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(errmsg)) errmsg = message
    if (present(stat)) then
      stat = status
    else
      write (error_unit, '(2a)') 'libuni: ', message
      flush (error_unit)
      error stop 1
    end if
  end subroutine

  ! It copies the message without from_c(), whose result some compilers share between threads.
  subroutine check(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), pointer :: letters(:)
    if (present(stat)) stat = UNI_OK
    if (status == UNI_OK) return
    call c_f_pointer(c_last_error(), letters, [strlen(c_last_error())])
    call fail(status, transfer(letters, repeat(' ', size(letters))), stat, errmsg)
  end subroutine

  ! Fails, and is true, unless each of the counts is the wanted one.
  logical function mismatch(what, counts, wanted, stat, errmsg)
    character(*), intent(in) :: what(:)
    integer, intent(in) :: counts(:), wanted(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(100) :: message
    integer :: i
    mismatch = any(counts /= wanted)
    if (.not. mismatch) return
    i = maxloc(merge(1, 0, counts /= wanted), 1)
    write (message, '(3a, i0, a, i0)') 'the number of ', trim(what(i)), ' is ', counts(i), &
      ', and must be ', wanted(i)
    call fail(UNI_ERR_ARGUMENT, trim(message), stat, errmsg)
  end function

  pure integer function length(x)
    real(dp), intent(in), optional :: x(:)
    length = 0
    if (present(x)) length = size(x)
  end function

  pure integer function rows(x)
    real(dp), intent(in), optional :: x(:, :)
    rows = 0
    if (present(x)) rows = size(x, 1)
  end function

  ! The columns of x, or the wanted number if it is absent or, where one may serve all, has one.
  pure integer function columns(x, wanted, one_serves_all)
    real(dp), intent(in), optional :: x(:, :)
    integer, intent(in) :: wanted
    logical, intent(in) :: one_serves_all
    columns = wanted
    if (.not. present(x)) return
    if (size(x, 2) /= 1 .or. .not. one_serves_all) columns = size(x, 2)
  end function

  ! The address of the first element; null for an array that is absent or empty. The dummies are not
  ! `contiguous`, since a compiler may then pass a copy.
  type(c_ptr) function vector(x)
    real(dp), intent(in), optional, target :: x(:)
    vector = c_null_ptr
    if (length(x) > 0) vector = c_loc(x(1))
  end function

  type(c_ptr) function matrix(x)
    real(dp), intent(in), optional, target :: x(:, :)
    matrix = c_null_ptr
    if (.not. present(x)) return
    if (size(x) > 0) matrix = c_loc(x(1, 1))
  end function

  ! The leading dimension of contiguous inputs: 0 if one column serves all.
  pure integer(sz) function leading(u)
    real(dp), intent(in), optional :: u(:, :)
    leading = merge(0, rows(u), columns(u, 1, .false.) == 1)
  end function

  ! The leading dimension of a section, as BLAS would take it in place; 0 if it cannot.
  integer(sz) function leading_in_place(x) result(ld)
    real(dp), intent(in), target :: x(:, :)
    ld = size(x, 1)
    if (size(x) == 0) return
    if (size(x, 2) > 1) ld = distance(c_loc(x(1, 1)), c_loc(x(1, 2)))
    if (ld < size(x, 1)) ld = 0
    if (size(x, 1) == 1) return
    if (distance(c_loc(x(1, 1)), c_loc(x(2, 1))) /= 1) ld = 0
  end function

  ! In doubles, or 0 if that is no whole number.
  integer(sz) function distance(from, to)
    type(c_ptr), intent(in) :: from, to
    integer(c_intptr_t) :: bytes
    bytes = transfer(to, bytes) - transfer(from, bytes)
    distance = merge(bytes/c_sizeof(0.0_dp), 0_sz, mod(bytes, c_sizeof(0.0_dp)) == 0)
  end function

  ! Channels count from 1 here, and from 0 in C. An absent one stands for all.
  pure integer(sz) function channel(index)
    integer, intent(in), optional :: index
    channel = UNI_ALL
    if (present(index)) channel = merge(index - 1, huge(index), index > 0)
  end function

  ! A count for C, where a negative one is refused as too large.
  pure integer(sz) function count_or(count, default)
    integer, intent(in), optional :: count
    integer, intent(in) :: default
    count_or = default
    if (present(count)) count_or = count
  end function

end module uni_support
