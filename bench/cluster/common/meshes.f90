! The irregular problems, as functions of an index, so that each rank can make any part of them.
module meshes
  implicit none
  private
  public :: noise, longest_row, matrix_row, row_length, mesh_edge
  integer, parameter :: longest_row = 9, rounds = 8
contains
  ! A number from 0 to 65535 that looks random.
  pure integer function noise(i, salt)
    integer, intent(in) :: i, salt
    integer(8), parameter :: low = 2_8**31 - 1
    integer(8) :: bits
    bits = iand((i + 1000003_8 * salt) * 1597334677_8, low)
    bits = iand(ieor(bits, shiftr(bits, 15)) * 1103515245_8, low)
    noise = int(shiftr(bits, 15))
  end function

  ! A permutation of 1 to n, or its inverse. Each round pairs the numbers, and swaps about half of the pairs.
  pure integer function shuffled(i, n, inverse)
    integer, intent(in) :: i, n
    logical, intent(in) :: inverse
    integer :: turn, round, partner
    shuffled = i
    do turn = 1, rounds
      round = merge(rounds + 1 - turn, turn, inverse)
      partner = int(shiftr(int(n, 8) * noise(round, 0), 16)) + 1 - shuffled
      partner = partner + merge(n, 0, partner < 1)
      shuffled = shuffled + iand(noise(max(shuffled, partner), round), 1) * (partner - shuffled)
    end do
  end function

  ! A node of a square mesh, and then the neighbours to which it is linked: about six of the eight.
  pure subroutine linked_nodes(node, n, length, nodes)
    integer, intent(in) :: node, n
    integer, intent(out) :: length, nodes(longest_row)
    integer :: width, across, along, other
    width = max(3, int(sqrt(real(n, 8))))
    length = 1
    nodes = node
    do across = -1, 1
      do along = -1, 1
        other = node + across * width + along
        if (other == node .or. other < 1 .or. other > n) cycle
        if (mod(noise(min(node, other), abs(3 * across + along)), 4) == 0) cycle
        length = length + 1
        nodes(length) = other
      end do
    end do
  end subroutine

  ! The columns in a row of a symmetric matrix, the diagonal first. If they are scattered, the mesh's nodes
  ! are numbered at random.
  pure subroutine matrix_row(row, n, scattered, columns)
    integer, intent(in) :: row, n
    logical, intent(in) :: scattered
    integer, intent(out) :: columns(longest_row)
    integer :: length, k
    call linked_nodes(node_of(row, n, scattered), n, length, columns)
    if (.not. scattered) return
    do k = 1, length
      columns(k) = shuffled(columns(k), n, inverse=.false.)
    end do
  end subroutine

  pure integer function row_length(row, n, scattered)
    integer, intent(in) :: row, n
    logical, intent(in) :: scattered
    integer :: nodes(longest_row)
    call linked_nodes(node_of(row, n, scattered), n, row_length, nodes)
  end function

  pure integer function node_of(row, n, scattered)
    integer, intent(in) :: row, n
    logical, intent(in) :: scattered
    node_of = row
    if (scattered) node_of = shuffled(row, n, inverse=.true.)
  end function

  ! One of the 3n edges of a triangulated torus with n nodes. They come in the order of their nodes, or else in
  ! blocks whose order is random.
  pure subroutine mesh_edge(edge, n, disordered, left, right, weight)
    integer, intent(in) :: edge, n
    logical, intent(in) :: disordered
    integer, intent(out) :: left, right
    real(8), intent(out) :: weight
    integer, parameter :: block = 256
    integer :: place, node, width, flip
    place = edge - 1
    if (disordered .and. place / block < 3 * n / block) &
      place = (shuffled(place / block + 1, 3 * n / block, inverse=.false.) - 1) * block + mod(place, block)
    node = place / 3
    width = int(sqrt(real(n, 8)))
    select case (mod(place, 3))
    case (0)
      left = node
      right = node + 1
    case (1)
      left = node
      right = node + width
    case default
      flip = mod(noise(node, 1), 2)
      left = node + flip
      right = node + width + 1 - flip
    end select
    left = mod(left, n) + 1
    right = mod(right, n) + 1
    weight = 0.5d0 + noise(place, 2) / 65536d0
  end subroutine
end module meshes
