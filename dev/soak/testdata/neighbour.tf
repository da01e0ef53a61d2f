# It comes between the objects and their waits, as a sibling of a for_each does.
resource "terraform_data" "neighbour" {
  triggers_replace = [var.neighbour, MADE]

  provisioner "local-exec" {
    command = "test ! -e neighbour-fails"
  }
}
