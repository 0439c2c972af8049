! RUN: %narabi explain %s | FileCheck %s
! RUN: ulimit -s 8192 && %compare %s
! RUN: %narabi explain -fopenmp %s | FileCheck %s --check-prefix OPENMP
! RUN: %compare %s -fopenmp -fmax-stack-var-size=65536 -w
! Programs on which parallelising compilers and their back ends are known to go wrong.
module cases
  implicit none
contains
  subroutine users_directives(n, x)
    integer, intent(in) :: n
    real(8), intent(inout) :: x(n)
    integer :: i, step
    step = 1
    !$ step = 2
    !$omp parallel do
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do i = 1, n
      x(i) = x(i) + step
    end do
    ! OPENMP: because it is already under OpenMP
    !$omp parallel sections
    call total(n, x)
    !$omp end parallel sections
  end subroutine

  subroutine total(n, x)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    ! OPENMP: :[[@LINE+1]]: {{.*}}reduction
    print *, sum(x)
  end subroutine

  ! Conditional loads that the back end would group, and then mask wrongly.
  subroutine masked_groups(n, a, w)
    integer, intent(in) :: n
    real(8), intent(in) :: a(4, n)
    real, intent(in) :: w(4, n)
    real(8) :: s(4), t
    integer :: i, k
    s = 0
    do i = 1, n
      do k = 1, 4
        if (w(k, i) > 0.25) s(k) = s(k) + a(k, i)
      end do
    end do
    call masked_total(4*n, a, w, t)
    print *, s, t
  end subroutine

  subroutine masked_total(n, a, w, t)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n)
    real, intent(in) :: w(n)
    real(8), intent(out) :: t
    integer :: i
    t = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}vector{{.*}} in masked_total
    do i = 1, n
      if (w(i) > 0.25) t = t + a(i)
    end do
  end subroutine

  subroutine names(lbound, x)
    integer, intent(in) :: lbound(:)
    real, intent(inout) :: x(:)
    real :: max, nb_done
    integer :: i
    ! CHECK: `lbound` hides an intrinsic
    x = x + lbound
    max = 0
    nb_done = 2
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, size(x)
      if (x(i)*nb_done > max) max = x(i)*nb_done
    end do
    print *, max
  end subroutine

  subroutine selected(n)
    integer, intent(in) :: n
    type :: cell
      real :: r
    end type
    class(*), allocatable :: c(:)
    allocate (c(n), source=cell(1.5))
    select type (c)
    type is (cell)
      ! CHECK: :[[@LINE+1]]: {{.*}}threads
      c%r = c%r*2
      print *, c(n)%r
    end select
  end subroutine
end module

function first(k) result(r)
  integer :: r(30000), s(30000), k
  r = 0
  entry second(k) result(s)
  ! CHECK: `s` is one of the results of a function with ENTRY statements
  s = k
end function

program traps
  use cases
  implicit none
  interface
    function first(k) result(r)
      integer :: r(30000), k
    end function
  end interface
  ! Far more than the stack holds.
  real(8) :: big(4000000), a(400)
  real :: w(400), x(50000)
  integer :: i, n
  big = 1
  call users_directives(size(big), big)
  do i = 1, 400
    a(i) = i
    w(i) = mod(i*i, 7)/10.0
  end do
  do n = 1, 100, 3
    call masked_groups(n, a, w)
  end do
  x = 1
  call names([(mod(i, 77), i=1, size(x))], x)
  call selected(50000)
  print *, sum(first(3))
end program
