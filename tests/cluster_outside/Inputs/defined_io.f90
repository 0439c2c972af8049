module bags
  implicit none
  type bag
    integer, allocatable :: items(:)
  contains
    procedure :: put, get, dump, load
    generic :: write (formatted) => put
    generic :: read (formatted) => get
    generic :: write (unformatted) => dump
    generic :: read (unformatted) => load
  end type
  integer :: calls = 0
contains
  subroutine put(self, unit, iotype, values, status, message)
    class(bag), intent(in) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: status
    character(*), intent(inout) :: message

    calls = calls + len(iotype) + sum(values)
    write (unit, '(*(i3))', iostat=status, iomsg=message) size(self%items), self%items
  end subroutine

  subroutine get(self, unit, iotype, values, status, message)
    class(bag), intent(inout) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    integer :: n

    calls = calls + len(iotype) + sum(values)
    read (unit, *, iostat=status, iomsg=message) n
    if (status /= 0) return
    self%items = spread(0, 1, n)
    read (unit, *, iostat=status, iomsg=message) self%items
  end subroutine

  subroutine dump(self, unit, status, message)
    class(bag), intent(in) :: self
    integer, intent(in) :: unit
    integer, intent(out) :: status
    character(*), intent(inout) :: message

    write (unit, iostat=status, iomsg=message) size(self%items), self%items
  end subroutine

  subroutine load(self, unit, status, message)
    class(bag), intent(inout) :: self
    integer, intent(in) :: unit
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    integer :: n

    read (unit, iostat=status, iomsg=message) n
    self%items = spread(0, 1, n)
    read (unit, iostat=status, iomsg=message) self%items
  end subroutine
end module

program defined_io
  use bags
  use probe
  implicit none
  type(bag) :: a, b, several(2)
  class(bag), allocatable :: any
  integer :: u, v, n, status
  namelist /one/ n, b
  namelist /many/ a, any

  a%items = [1, 2, 3]
  any = bag([9])
  print *, a, any
  print '(dt"x"(4,5))', a
  write (*, many)

  open (newunit=u, file='bags.bin', form='unformatted')
  write (u) a, 7, any
  rewind u
  read (u) several(2), n, several(1)
  write (line, *) several, n, calls
  call show()

  open (newunit=v, file='bags.txt')
  write (v, '(a)') '2 5 6', '&one n=4 b=3 7 8 9 /', 'bad'
  rewind v
  read (v, *) b
  write (line, *) b
  call show()
  rewind v
  read (v, one)
  read (v, *, iostat=status) a
  write (line, *) b, n, status, calls
  call show()

  line = '1 44'
  read (line, *) b
  write (line, one)
  call show()
end program
